;;; caretd-review.el --- Keep or take back outside changes  -*- lexical-binding: t -*-

;;; Commentary:

;; The daemon finds the hunk that a command means, from where point is.

;;; Code:

(require 'caretd-hunks)
(require 'map)

(defvar caretd--preview nil "The overlay that shows a hunk's other text, if any.")

(defun caretd--ask-here (method kind &rest params)
  "Return the result of METHOD with PARAMS for the hunks near point.
With KIND, pass over hunks of other kinds."
  (apply #'caretd--ask method :position (caretd--position (point)) :kinds (if kind (vector kind) :null) params))

(defun caretd--hide-other ()
  "Stop showing a hunk's other text."
  (remove-hook 'pre-command-hook #'caretd--hide-other)
  (when caretd--preview (delete-overlay caretd--preview)))

(defun caretd--visit (direction &optional kind)
  "Go to the hunk in DIRECTION, of KIND if given, and show its other text above it.
That stays until the next command."
  (pcase-let* ((hunk (caretd--ask-here "caret/findHunk" kind :direction direction))
               (other (plist-get hunk :other))
               (`((,start . ,_)) (caretd--hunk-spans (list hunk))))
    (unless (and (equal direction "here")
                 (<= (plist-get hunk :firstLine) (1- (line-number-at-pos nil t)) (plist-get hunk :lastLine)))
      (unless (<= (point-min) start (point-max)) (widen))
      (goto-char start))
    (caretd--hide-other)
    (setq caretd--preview (save-excursion (goto-char start) (make-overlay (pos-bol) (pos-bol))))
    (overlay-put caretd--preview 'before-string
                 (concat (propertize (concat (plist-get hunk :title) "\n") 'face 'caretd-incoming)
                         (propertize (if (equal other "") "" (concat (string-remove-suffix "\n" other) "\n"))
                                     'face 'caretd-other)))
    (add-hook 'pre-command-hook #'caretd--hide-other)
    (message "%s" (substitute-command-keys "\\[caretd-keep-hunk] keeps the text; \\[caretd-take-back-hunk] swaps it"))))

(defun caretd--resolve (use &optional kind)
  "End the hunk on this line, of KIND if given, with the text that USE names."
  (caretd--ask-here "caret/resolveHunk" kind :use use))

;;;###autoload
(defun caretd-next-hunk ()
  "Move to the next hunk, or after the last to the first, and show it."
  (interactive)
  (caretd--visit "next"))

;;;###autoload
(defun caretd-previous-hunk ()
  "Move to the previous hunk, or before the first to the last, and show it."
  (interactive)
  (caretd--visit "previous"))

;;;###autoload
(defun caretd-show-hunk (&optional kind)
  "Show the other text of the hunk on this line, or else of the next.
With KIND, pass over hunks of other kinds."
  (interactive)
  (caretd--visit "here" kind))

;;;###autoload
(defun caretd-keep-hunk ()
  "Keep the text of the hunk on this line."
  (interactive)
  (caretd--resolve "current"))

;;;###autoload
(defun caretd-take-back-hunk ()
  "Replace the hunk on this line by its other text."
  (interactive "*")
  (caretd--resolve "other"))

;;;###autoload
(defun caretd-keep-all-hunks (&optional everywhere)
  "Keep every plain change; with the prefix argument EVERYWHERE, in all files.
Conflicts and undone typing stay open."
  (interactive "P")
  (caretd--ask "caret/resolveAllHunks" :use "current" :kinds ["change"] :everywhere (if everywhere t :false)))

;;;; Conflicts alone

;;;###autoload
(defun caretd-next-conflict ()
  "Move to the next conflict, or after the last to the first."
  (interactive)
  (caretd--visit "next" "conflict"))

;;;###autoload
(defun caretd-show-conflict ()
  "Show the incoming text of the conflict on this line, or else of the next."
  (interactive)
  (caretd-show-hunk "conflict"))

;;;###autoload
(defun caretd-take-conflict ()
  "Replace your side of the conflict on this line by the incoming text."
  (interactive "*")
  (caretd--resolve "other" "conflict"))

;;;###autoload
(defun caretd-dismiss-conflict (&optional all)
  "Keep your side of the conflict on this line, or with a prefix argument of ALL."
  (interactive "P")
  (if all
      (caretd--ask "caret/resolveAllHunks" :use "current" :kinds ["conflict"])
    (caretd--resolve "current" "conflict")))

;;;; Across files

(defun caretd--hunk-rows ()
  "Return the hunks of every file, for `tabulated-list-entries'."
  (cl-loop for document across (plist-get (caretd--ask-daemon "caret/allHunks" nil) :documents)
           for uri = (plist-get document :uri)
           when (string-prefix-p "file://" uri)
           append (cl-loop for hunk across (plist-get document :hunks)
                           for start = (map-nested-elt hunk '(:range :start))
                           collect (list (cons (caretd--file uri) start)
                                         (vector (file-relative-name (caretd--file uri))
                                                 (number-to-string (1+ (plist-get start :line)))
                                                 (plist-get hunk :kind) (plist-get hunk :source)
                                                 (plist-get hunk :preview))))))

(defun caretd-hunks-visit ()
  "Go to the hunk on this line of the list."
  (interactive nil caretd-hunks-mode)
  (pcase-let ((`(,file . ,position) (or (tabulated-list-get-id) (user-error "No hunk on this line"))))
    (find-file-other-window file)
    (goto-char (car (caretd--places (list position))))))

(defvar-keymap caretd-hunks-mode-map "RET" #'caretd-hunks-visit)

(define-derived-mode caretd-hunks-mode tabulated-list-mode "Hunks"
  "Major mode for the list of hunks across files."
  :interactive nil
  (setq tabulated-list-format [("File" 30 t) ("Line" 5 nil :right-align t) ("Kind" 9 t) ("Source" 10 t) ("Text" 0 nil)]
        tabulated-list-entries #'caretd--hunk-rows)
  (tabulated-list-init-header))

;;;###autoload
(defun caretd-list-hunks ()
  "List the hunks of every file, open in any editor or closed."
  (interactive)
  (let ((directory default-directory))
    (with-current-buffer (get-buffer-create "*caretd hunks*")
      (caretd-hunks-mode)
      (setq default-directory directory)
      (tabulated-list-print)
      (pop-to-buffer (current-buffer)))))

(provide 'caretd-review)
;;; caretd-review.el ends here
