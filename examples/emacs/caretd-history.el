;;; caretd-history.el --- A file's history, and recovery after a crash  -*- lexical-binding: t -*-

;;; Commentary:

;; Both come from the daemon's journal.  Emacs's auto-save file is left alone,
;; and text that `recover-this-file' has brought back is not offered again.

;;; Code:

(require 'caretd-document)
(require 'diff)

(defvar-local caretd--subject nil "The buffer whose history this one lists.")

(defun caretd--history-rows ()
  "Return the entries of `caretd--subject', for `tabulated-list-entries'."
  (mapcar (lambda (entry) (list (plist-get entry :id) (vector (plist-get entry :row))))
          (with-current-buffer caretd--subject (plist-get (caretd--ask "caret/history") :entries))))

(defun caretd--ask-of-entry (method)
  "Return the result of METHOD for the entry on this line."
  (let ((id (or (tabulated-list-get-id) (user-error "No entry on this line"))))
    (with-current-buffer caretd--subject (caretd--ask method :id id))))

(defun caretd--change-by-entry (method)
  "Change the file's buffer by METHOD for the entry on this line, and go there."
  (with-current-buffer caretd--subject (barf-if-buffer-read-only))
  (caretd--ask-of-entry method)
  (let ((subject caretd--subject))
    (quit-window t)
    (pop-to-buffer subject)))

(defun caretd-history-diff ()
  "Show the entry on this line as a diff."
  (interactive nil caretd-history-mode)
  (let ((diff (plist-get (caretd--ask-of-entry "caret/entryDiff") :diff))
        (inhibit-read-only t))
    (with-current-buffer (get-buffer-create "*caretd diff*")
      (erase-buffer)
      (save-excursion (insert diff))
      (setq buffer-read-only t)
      (diff-mode)
      (display-buffer (current-buffer)))))

(defun caretd-history-restore ()
  "Give the file's buffer the text that it had after the entry on this line."
  (interactive nil caretd-history-mode)
  (caretd--change-by-entry "caret/restore"))

(defun caretd-history-take-back ()
  "Take back the entry on this line, and keep the later ones."
  (interactive nil caretd-history-mode)
  (caretd--change-by-entry "caret/revert"))

(defvar-keymap caretd-history-mode-map
  "RET" #'caretd-history-diff
  "r" #'caretd-history-restore
  "u" #'caretd-history-take-back)

(define-derived-mode caretd-history-mode tabulated-list-mode "History"
  "Major mode for the list of a file's entries in the journal."
  :interactive nil
  (setq tabulated-list-format [("Entry" 0 t)]
        tabulated-list-entries #'caretd--history-rows)
  (tabulated-list-init-header))

;;;###autoload
(defun caretd-history ()
  "List this file's entries in the journal, newest first."
  (interactive)
  (let ((subject (caretd--doc-buffer (caretd--attached-doc))))
    (with-current-buffer (get-buffer-create "*caretd history*")
      (caretd-history-mode)
      (setq caretd--subject subject)
      (tabulated-list-print)
      (pop-to-buffer (current-buffer))
      (message "%s: RET shows a diff, r restores that text, u takes back that entry" (buffer-name subject)))))

;;;###autoload
(defun caretd-recover ()
  "Show the unsaved text that a crash has left of this file, and offer to merge it."
  (interactive "*")
  (let* ((texts (plist-get (caretd--ask "caret/recoverable") :texts))
         (found (if (seq-empty-p texts) (user-error "Nothing to recover for %s" (buffer-name)) (aref texts 0)))
         (subject (current-buffer))
         (choice (save-window-excursion
                   (with-temp-buffer
                     (insert (plist-get found :text))
                     (display-buffer (diff-no-select subject (current-buffer) "-u" t (get-buffer-create "*caretd diff*"))))
                   (car (read-multiple-choice (format "%s.  Recover it?" (plist-get found :notice))
                                              '((?y "yes") (?n "not now") (?d "decline for good")))))))
    (unless (eq choice ?n)
      (caretd--ask (if (eq choice ?y) "caret/recover" "caret/declineRecovery") :id (plist-get found :id))
      (caretd--offer-recovery caretd--doc))))

(provide 'caretd-history)
;;; caretd-history.el ends here
