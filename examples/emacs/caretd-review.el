;;; caretd-review.el --- Keep or take back outside changes  -*- lexical-binding: t -*-

;;; Commentary:

;; Each command asks the daemon for the present hunks.  Here a hunk is a list of
;; its start, its end and the daemon's plist.

;;; Code:

(require 'caretd-hunks)

(defvar caretd--preview nil "The overlay that shows a hunk's other text, if any.")

(defun caretd--hunks (&optional kind)
  "Return this buffer's hunks, or those of KIND; signal if there are none."
  (let ((hunks (seq-filter (lambda (hunk) (member kind (list nil (plist-get hunk :kind))))
                           (plist-get (caretd--ask "caret/hunks") :hunks))))
    (or (cl-mapcar (lambda (span hunk) (list (car span) (cdr span) hunk)) (caretd--hunk-spans hunks) hunks)
        (user-error "No %s in %s" (or kind "hunk") (buffer-name)))))

(defun caretd--hunk-here (hunks)
  "Return that of HUNKS on this line which is nearest: a conflict if there is one."
  (car (sort (seq-filter (pcase-lambda (`(,start ,end ,_)) (and (<= start (pos-eol)) (<= (pos-bol) (max start (1- end)))))
                         hunks)
             :key (pcase-lambda (`(,start ,end ,hunk))
                    (list (if (equal (plist-get hunk :kind) "conflict") 0 1) (max 0 (- start (point)) (- (point) end)))))))

(defun caretd--hide-other ()
  "Stop showing a hunk's other text."
  (remove-hook 'pre-command-hook #'caretd--hide-other)
  (when caretd--preview (delete-overlay caretd--preview)))

(defun caretd--show-other (found)
  "Show the other text of the hunk FOUND above it, until the next command."
  (pcase-let* ((`(,start ,_ ,hunk) found)
               (other (plist-get hunk :other))
               (label (pcase (plist-get hunk :kind) ("conflict" "Incoming") ("undone" "Your saved text") (_ "Before")))
               (place (save-excursion (goto-char start) (pos-bol))))
    (caretd--hide-other)
    (setq caretd--preview (make-overlay place place))
    (overlay-put caretd--preview 'before-string
                 (concat (propertize (format "%s (%s)%s\n" label (plist-get hunk :source) (if (equal other "") ": nothing" ""))
                                     'face 'caretd-incoming)
                         (propertize (if (equal other "") "" (concat (string-remove-suffix "\n" other) "\n"))
                                     'face 'caretd-other)))
    (add-hook 'pre-command-hook #'caretd--hide-other)
    (message "%s" (substitute-command-keys "\\[caretd-keep-hunk] keeps the text; \\[caretd-take-back-hunk] swaps it"))))

(defun caretd--visit (hunks &optional backward)
  "Go to the next of HUNKS, or if BACKWARD the previous, and show it."
  (let* ((ordered (if backward (reverse hunks) hunks))
         (found (or (seq-find (lambda (each) (funcall (if backward #'< #'>) (car each) (point))) ordered) (car ordered))))
    (unless (<= (point-min) (car found) (point-max)) (widen))
    (goto-char (car found))
    (caretd--show-other found)))

(defun caretd--resolve (use &optional kind)
  "End the hunk on this line, of KIND if given, with the text that USE names."
  (let ((found (or (caretd--hunk-here (caretd--hunks kind)) (user-error "No %s on this line" (or kind "hunk")))))
    (caretd--ask "caret/resolveHunk" :id (plist-get (nth 2 found) :id) :use use)))

;;;###autoload
(defun caretd-next-hunk ()
  "Move to the next hunk, or after the last to the first, and show it."
  (interactive)
  (caretd--visit (caretd--hunks)))

;;;###autoload
(defun caretd-previous-hunk ()
  "Move to the previous hunk, or before the first to the last, and show it."
  (interactive)
  (caretd--visit (caretd--hunks) t))

;;;###autoload
(defun caretd-show-hunk (&optional kind)
  "Show the other text of the hunk on this line, or else of the next.
With KIND, pass over hunks of other kinds."
  (interactive)
  (let ((hunks (caretd--hunks kind)))
    (if-let* ((found (caretd--hunk-here hunks))) (caretd--show-other found) (caretd--visit hunks))))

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
(defun caretd-keep-all-hunks ()
  "Keep every plain change.  Conflicts and undone typing stay open."
  (interactive)
  (caretd--ask "caret/resolveAllHunks" :use "current" :kinds ["change"]))

;;;; Conflicts alone

;;;###autoload
(defun caretd-next-conflict ()
  "Move to the next conflict, or after the last to the first."
  (interactive)
  (caretd--visit (caretd--hunks "conflict")))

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
