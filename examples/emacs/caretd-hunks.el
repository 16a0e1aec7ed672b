;;; caretd-hunks.el --- Show the changes that await review  -*- lexical-binding: t -*-

;;; Commentary:

;; The daemon owns the hunks.  The overlays here only show them, and bridge the
;; time until its next list.

;;; Code:

(require 'caretd-document)
(require 'diff-mode)

(defcustom caretd-signs t
  "Whether to mark each outside change until it is reviewed.
Conflicts, and saved typing that was taken back, are marked in any case."
  :type 'boolean
  :group 'caretd)

(defface caretd-hunk '((t :inherit diff-added :extend t))
  "Face for an outside change that awaits review."
  :group 'caretd)

(defface caretd-conflict '((t :inherit warning :underline t))
  "Face for a conflict, or for a change that took back saved typing."
  :group 'caretd)

(defface caretd-incoming '((t :inherit shadow :slant italic))
  "Face for the label of a hunk."
  :group 'caretd)

(defface caretd-other '((t :inherit diff-removed :extend t))
  "Face for the text that could stand in place of a hunk."
  :group 'caretd)

(defun caretd--review (key)
  "Return what the daemon last said of this buffer's hunks under KEY."
  (and caretd--doc (plist-get (caretd--doc-review caretd--doc) key)))

(defun caretd--hunk-spans (hunks)
  "Return the start and end of each of the list HUNKS."
  (caretd--spans (mapcar (lambda (hunk) (plist-get hunk :range)) hunks)))

(defun caretd--draw-hunks (hunks)
  "Mark the list HUNKS, in place of all earlier ones."
  (without-restriction (remove-overlays nil nil 'caretd-hunk t))
  (cl-loop for hunk in hunks
           for (start . end) in (caretd--hunk-spans hunks)
           for notice = (plist-get hunk :label)
           when (or notice caretd-signs)
           do (let ((overlay (make-overlay start end)))
                (overlay-put overlay 'caretd-hunk t)
                (overlay-put overlay 'face (if notice 'caretd-conflict 'caretd-hunk))
                (overlay-put overlay 'help-echo (format "caretd: %s (%s)" (or notice "change") (plist-get hunk :source)))
                (when (= start end)
                  (overlay-put overlay 'before-string
                               (propertize (format "[%s]%s" (or notice "lines removed")
                                                   (if (memq (char-before start) '(nil ?\n)) "\n" ""))
                                           'face 'caretd-incoming))))))

(defun caretd--take-hunks (doc params)
  "Show for DOC the list in the `caret/didChangeHunks' PARAMS."
  (let ((hunks (append (plist-get params :hunks) nil)))
    (setf (caretd--doc-review doc) params)
    (when (or (null hunks) (caretd--current-p doc params)) (caretd--draw-hunks hunks))
    (force-mode-line-update)
    (when-let* ((notice (plist-get params :notice)))
      (message "%s; %s shows it" notice (substitute-command-keys "\\[caretd-show-hunk]")))))

(defun caretd--warn-of-conflicts ()
  "Say so if this buffer has conflicts."
  (when-let* ((warning (caretd--review :warning)))
    (message "%s; %s shows the other side" warning (substitute-command-keys "\\[caretd-show-conflict]"))))

(defun caretd--confirm-exit ()
  "Return non-nil unless the user would stay for a buffer's conflicts."
  (let ((warnings (cl-loop for doc being the hash-values of caretd--docs
                           when (with-current-buffer (caretd--doc-buffer doc) (caretd--review :warning)) collect it)))
    (or (null warnings) (yes-or-no-p (format "%s.  Exit anyway? " (string-join warnings "; "))))))

(provide 'caretd-hunks)
;;; caretd-hunks.el ends here
