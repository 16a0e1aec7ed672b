;;; caretd-follow.el --- Follow text into another file  -*- lexical-binding: t -*-

;;; Commentary:

;; A turn may put the text around point into another file.  No key is read
;; while a window follows it, so each lands in that text, before or after.

;;; Code:

(require 'caretd-view)

(declare-function caretd-mode "caretd")

;;;###autoload
(defun caretd-follow-text ()
  "Go to the file that the text around point has moved to, with unsaved typing."
  (interactive)
  (let* ((doc (caretd--attached-doc))
         (view (caretd--view doc (selected-window)))
         (buffer (find-file-noselect (or (caretd--view-destination view)
                                         (user-error "No text has moved from this window")))))
    (with-current-buffer buffer
      ;; The mode may not be a global one.
      (unless caretd--doc (caretd-mode))
      (caretd--ask "caret/refresh"))
    (caretd--report-selections doc)
    ;; The window's view ends when it shows another buffer, so it changes last.
    (let ((result (caretd--ask "caret/followText" :view (caretd--view-name view))))
      (setf (caretd--view-destination view) nil)
      (switch-to-buffer buffer)
      (widen)
      (caretd--place-selection (selected-window) `(:primary 0 ,@result))
      (message "Followed your text to %s" (buffer-name)))))

(defun caretd--follow-or-offer (doc view typing)
  "Follow the text of VIEW of DOC if the user is TYPING there, or else offer to."
  (let ((window (car (rassq view (caretd--doc-views doc)))))
    (cond ((not (and window (caretd--live-p doc) (caretd--view-destination view))))
          ((or this-command caretd--busy (active-minibuffer-window))
           (run-at-time 0.05 nil #'caretd--follow-or-offer doc view typing))
          ((and typing (eq window (selected-window)) (eq (window-buffer) (caretd--doc-buffer doc)))
           ;; A question about the file's local variables would take the next key for its answer.
           (let ((enable-local-variables (and enable-local-variables :safe)))
             (with-current-buffer (window-buffer)
               (with-demoted-errors "caretd: %S" (caretd-follow-text)))))
          (t (message "Your text moved to %s; %s goes there" (file-name-nondirectory (caretd--view-destination view))
                      (substitute-command-keys "\\[caretd-follow-text]"))))))

(defun caretd--text-moved (doc params)
  "Take the PARAMS of a `caret/didMoveText' about DOC."
  (when-let* ((view (caretd--view-named doc (plist-get params :view))))
    (setf (caretd--view-destination view) (caretd--file (plist-get params :newUri)))
    (run-at-time 0 nil #'caretd--follow-or-offer doc view (plist-get params :typing))))

(provide 'caretd-follow)
;;; caretd-follow.el ends here
