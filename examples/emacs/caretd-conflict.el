;;; caretd-conflict.el --- Changes that caretd could not merge  -*- lexical-binding: t -*-

;;; Commentary:

;; Where another program and the user changed the same words, the user's stay.
;; An overlay on them holds the other text until it is taken or dismissed.

;;; Code:

(require 'caretd-document)

(defface caretd-conflict '((t :inherit warning :underline t))
  "Face for text that was kept against another program's change."
  :group 'caretd)

(defface caretd-incoming '((t :inherit shadow :slant italic))
  "Face for the glimpse of the text that was not applied."
  :group 'caretd)

(defun caretd--conflicts ()
  "Return the overlays of this buffer's conflicts, in order."
  (sort (seq-filter (lambda (overlay) (overlay-get overlay 'caretd-incoming))
                    (without-restriction (overlays-in (point-min) (point-max))))
        :key #'overlay-start))

(defvar-local caretd--conflict-count 0 "How many conflicts the mode line shows.")

(defun caretd--count-conflicts ()
  "Bring `caretd--conflict-count' up to date."
  (setq caretd--conflict-count (length (caretd--conflicts)))
  (force-mode-line-update))

(defun caretd--add-conflicts (doc params)
  "Mark in DOC the conflicts of the `caret/didConflict' PARAMS.
If typing has overtaken them, their ranges are only near the truth."
  (let ((conflicts (append (plist-get params :conflicts) nil))
        (older (caretd--conflicts)))
    (cl-loop for conflict in conflicts
             for (start . end) in (caretd--spans (mapcar (lambda (each) (plist-get each :range)) conflicts))
             for incoming = (plist-get conflict :incoming)
             for glimpse = (truncate-string-to-width (string-replace "\n" "\\n" incoming) 40 nil nil t)
             for overlay = (make-overlay start end)
             do (dolist (old older)
                  (when (and (overlay-buffer old) (<= (overlay-start old) end) (<= start (overlay-end old)))
                    (delete-overlay old)))
             (overlay-put overlay 'caretd-incoming incoming)
             (overlay-put overlay 'caretd-exact (caretd--current-p doc params))
             (overlay-put overlay 'face 'caretd-conflict)
             (overlay-put overlay 'after-string
                          (propertize (format " [%s]" (if (equal incoming "") "deleted" glimpse))
                                      'face 'caretd-incoming))))
  (caretd--count-conflicts)
  (message "%s" (concat "Kept your text against another change in " (buffer-name)
                        (substitute-command-keys "; \\[caretd-show-conflict] shows it"))))

(defun caretd--conflict-here ()
  "Return the conflict at point, or else the first on this line."
  (let ((conflicts (caretd--conflicts)))
    (or (seq-find (lambda (overlay) (<= (overlay-start overlay) (point) (overlay-end overlay))) conflicts)
        (seq-find (lambda (overlay) (and (<= (overlay-start overlay) (pos-eol))
                                         (<= (pos-bol) (overlay-end overlay))))
                  conflicts))))

;;;###autoload
(defun caretd-next-conflict ()
  "Move to the next conflict, or after the last to the first."
  (interactive)
  (let ((starts (or (mapcar #'overlay-start (caretd--conflicts)) (user-error "No conflicts"))))
    (goto-char (or (seq-find (lambda (start) (> start (point))) starts) (car starts)))))

;;;###autoload
(defun caretd-show-conflict ()
  "Show both sides of the conflict at point, or else of the next one."
  (interactive)
  (unless (caretd--conflict-here) (caretd-next-conflict))
  (let* ((overlay (or (caretd--conflict-here) (user-error "The conflict is outside the narrowing")))
         (kept (without-restriction (buffer-substring (overlay-start overlay) (overlay-end overlay))))
         (advice (substitute-command-keys
                  "\\[caretd-take-conflict] takes the incoming text; \\[caretd-dismiss-conflict] keeps yours.")))
    (with-help-window "*caretd conflict*"
      (insert advice "\n\n" (propertize "Yours" 'face 'bold) "\n" kept "\n\n"
              (propertize "Incoming" 'face 'bold) "\n" (overlay-get overlay 'caretd-incoming)))))

;;;###autoload
(defun caretd-take-conflict ()
  "Replace your side of the conflict at point by the incoming text."
  (interactive "*")
  (let* ((overlay (or (caretd--conflict-here) (user-error "No conflict here")))
         (incoming (overlay-get overlay 'caretd-incoming)))
    (if (overlay-get overlay 'caretd-exact)
        (save-excursion (caretd--replace (overlay-start overlay) (overlay-end overlay) incoming))
      (kill-new incoming)
      (message "You typed as this conflict arrived, so its place is uncertain; its text is in the kill ring"))
    (delete-overlay overlay)
    (caretd--count-conflicts)))

;;;###autoload
(defun caretd-dismiss-conflict (&optional all)
  "Keep your side of the conflict at point, or with a prefix argument of ALL."
  (interactive "P")
  (mapc #'delete-overlay
        (if all (caretd--conflicts) (list (or (caretd--conflict-here) (user-error "No conflict here")))))
  (caretd--count-conflicts))

(provide 'caretd-conflict)
;;; caretd-conflict.el ends here
