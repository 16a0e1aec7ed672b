;;; caretd-file.el --- Saving, reverting and renaming under caretd  -*- lexical-binding: t -*-

;;; Commentary:

;; The daemon writes the file where it can.  It waits for a program that is
;; writing there, loses nothing that is written meanwhile, and keeps each line's
;; end.  Emacs writes by itself whatever the daemon would write otherwise.

;;; Code:

(require 'caretd-hunks)

(defconst caretd--save-seconds 60
  "How long a save may take, once the daemon has shown that it is there.")

(defvar caretd--saved-by-daemon nil "The buffer whose save, still under way, was the daemon's work.")

(declare-function caretd--try-attach "caretd")

;;;; Saving

(defun caretd--converted-p ()
  "Return non-nil if Emacs would save in another coding than the file has."
  (let ((declared (without-restriction
                    (save-excursion (goto-char (point-min)) (set-auto-coding buffer-file-name (buffer-size))))))
    (or coding-system-for-write
        (not (caretd--same-coding-p buffer-file-coding-system (nth 3 caretd--disk)))
        (and declared (not (string-prefix-p (symbol-name (caretd--plain-coding declared))
                                            (symbol-name (caretd--plain-coding buffer-file-coding-system)))))
        (unencodable-char-position 0 (buffer-size) (caretd--plain-coding buffer-file-coding-system) nil
                                   (caretd--text)))))

(defun caretd--suits-daemon-p ()
  "Return non-nil if the daemon would write what Emacs would."
  (and (file-writable-p buffer-file-name)
       (not (seq-difference (append write-file-functions (default-value 'write-file-functions))
                            '(t caretd--write)))
       (not (caretd--converted-p))
       ;; The daemon has only the file to tell it the kind of line end.
       (or (string-search "\n" (or (cadr caretd--disk) ""))
           (not (memq (coding-system-eol-type buffer-file-coding-system) '(1 2))))))

(defun caretd--confirm-overwriting (&optional reason)
  "Ask whether to save over a file that has not been merged, for REASON."
  (unless (yes-or-no-p (format "%s has changed since visited or saved%s.  Save anyway? "
                               (file-name-nondirectory buffer-file-name) (if reason (format " (%s)" reason) "")))
    (user-error "Save not confirmed")))

(defun caretd--save-in-daemon (doc)
  "Have the daemon save DOC.  Return nil if the user would have Emacs do it."
  (unless buffer-backed-up
    (let ((backup-by-copying t) (file-precious-flag nil) (break-hardlink-on-save nil)) (backup-buffer)))
  (if-let* ((failure (cdr (caretd--await "caret/save" (caretd--params doc) caretd--save-seconds))))
      (ignore (if (caretd--disk-unchanged-p)
                  (or (yes-or-no-p (format "%s.  Let Emacs save? " failure)) (user-error "Save not confirmed"))
                (caretd--confirm-overwriting failure)))
    (when-let* ((disk (caretd--read-disk))) (caretd--take-disk disk))
    (set-buffer-modified-p nil)
    (message "Wrote %s" buffer-file-name)
    (setq last-coding-system-used buffer-file-coding-system
          caretd--saved-by-daemon (current-buffer))))

(defun caretd--make-way (doc)
  "Merge what the file of DOC has gained, or else ask, ahead of Emacs's own save."
  (unless (caretd--disk-unchanged-p)
    (if-let* ((disk (caretd--read-disk))
              ((car (caretd--await "caret/refresh" (caretd--params doc :saving t))))
              ((caretd--live-p doc))
              ((time-equal-p (nth 2 disk) (caretd--modtime))))
        (caretd--take-disk disk)
      (caretd--confirm-overwriting)))
  ;; The daemon would read the converted file in the encoding that it had.
  (when (caretd--converted-p)
    (caretd--detach doc)
    (set-visited-file-modtime)
    (run-at-time 0 nil (lambda (buffer) (when (buffer-live-p buffer) (with-current-buffer buffer (caretd--try-attach))))
                 (current-buffer))))

(defun caretd--write ()
  "Save through the daemon and return non-nil, or else prepare for Emacs to save."
  (when-let* ((doc caretd--doc)
              ((file-exists-p buffer-file-name)))
    (cond ((not (caretd--flush doc)) (ignore (or (caretd--disk-unchanged-p) (caretd--confirm-overwriting))))
          ((not (caretd--suits-daemon-p)) (ignore (caretd--make-way doc)))
          ;; A save that is sent to a daemon that hangs could be carried out at any later time.
          ((car (caretd--await "caret/status" nil)) (caretd--save-in-daemon doc))
          ((not (caretd--disk-unchanged-p)) (caretd--confirm-overwriting)))))

(defun caretd--after-save ()
  "Note that the buffer and its file are equal, after a save or a revert."
  (let ((by-daemon (eq caretd--saved-by-daemon (current-buffer))))
    (setq caretd--saved-by-daemon nil)
    (caretd--warn-of-conflicts)
    (when (and buffer-file-name (<= (buffer-size) caretd-size-limit))
      (caretd--note-clean))
    (when-let* ((obstacle (and caretd--doc (caretd--obstacle))))
      (caretd--give-up caretd--doc obstacle))
    (when (and caretd--doc (not by-daemon) (not (equal caretd--encoding (caretd--encoding-name))))
      (caretd--detach caretd--doc))
    (cond ((and caretd--doc revert-buffer-in-progress-p)
           ;; What the daemon has more is other people's typing, which a change of the whole text would erase.
           (clear-visited-file-modtime)
           (caretd--open caretd--doc (caretd--text)))
          ((not (caretd--flush caretd--doc)) (caretd--try-attach))
          (t (clear-visited-file-modtime)
             (unless (or by-daemon revert-buffer-in-progress-p)
               (caretd--notify "textDocument/didSave" (list :textDocument (list :uri (caretd--doc-uri caretd--doc))
                                                            :applied (caretd--doc-applied caretd--doc))))))))

;;;; Giving up typing

(defun caretd--discard ()
  "Take back what was typed here and not saved, in every editor that shares it."
  (when (and (buffer-modified-p) (not (buffer-base-buffer)) (caretd--flush caretd--doc))
    (caretd--request "caret/discard" (caretd--params caretd--doc)
                     (lambda (_result failure)
                       (when failure (caretd--warn "Other editors keep your typing: %s" failure))))))

(defun caretd--leave ()
  "Detach this buffer, unless it only shares another's text."
  (when (and caretd--doc (not (buffer-base-buffer)))
    (unless revert-buffer-in-progress-p (caretd--flush caretd--doc))
    (caretd--detach caretd--doc))
  ;; A revert that resets the major mode has read the file by now.
  (when revert-buffer-in-progress-p (setq caretd--disk nil)))

(defun caretd--abandon ()
  "Discard this buffer's unsaved typing, and detach it."
  (unless (buffer-modified-p) (caretd--warn-of-conflicts))
  (caretd--discard)
  (caretd--leave))

(defun caretd--before-exit ()
  "Abandon every buffer, unless it is a signal and not the user that ends Emacs."
  (when (and this-command caretd--server)
    (dolist (doc (hash-table-values caretd--docs))
      (with-current-buffer (caretd--doc-buffer doc) (caretd--abandon)))
    (caretd--await "caret/status" nil 1)))

(defun caretd--auto-save-changed ()
  "Keep this buffer out of the journal if its auto-saving has been turned off."
  (when (and caretd--doc (not buffer-auto-save-file-name))
    (caretd--leave)
    (caretd--try-attach)))

;;;; Renaming

(defun caretd--renamed ()
  "Follow the buffer to the file that it now visits."
  (caretd--leave)
  ;; `set-visited-file-name' has just emptied this.
  (add-hook 'write-file-functions #'caretd--write -90 t)
  (caretd--try-attach))

(defun caretd--follow-rename (file)
  "Visit FILE, the new name of this buffer's file, and keep the unsaved typing."
  (let ((news (format "%s was renamed to %s" (buffer-name) (file-relative-name file))))
    (if (get-file-buffer file)
        (caretd--warn "%s, which another buffer visits" news)
      (caretd--leave)
      (setq caretd--disk (cons file (cdr caretd--disk)))
      ;; A new major mode would drop the folds and the buffer's own settings.
      (let ((change-major-mode-with-file-name nil))
        (set-visited-file-name file t t))
      (message "%s" news))))

(provide 'caretd-file)
;;; caretd-file.el ends here
