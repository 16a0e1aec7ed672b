;;; caretd-file.el --- Saving, reverting and renaming under caretd  -*- lexical-binding: t -*-

;;; Commentary:

;; The daemon writes the file where it can.  It waits for a program that is
;; writing there, loses nothing that is written meanwhile, and keeps each line's
;; end.  Emacs writes by itself whatever the daemon would write otherwise.

;;; Code:

(require 'caretd-hunks)

(defconst caretd--save-seconds 5
  "The daemon begins no write later than this after the command.")

(defvar caretd--saved-by-daemon nil "The buffer whose save, still under way, was the daemon's work.")

(declare-function caretd--try-attach "caretd")

;;;; Saving

(defun caretd--recoded-p ()
  "Return non-nil if something other than the buffer's coding system names one."
  (let ((declared (without-restriction
                    (save-excursion (goto-char (point-min)) (set-auto-coding buffer-file-name (buffer-size))))))
    (or coding-system-for-write
        (and declared (not (equal (take 2 (caretd--form declared)) (take 2 (caretd--form buffer-file-coding-system))))))))

(defun caretd--suits-daemon-p ()
  "Return non-nil if the daemon would write what Emacs would."
  (and (file-writable-p buffer-file-name)
       (not (seq-difference (append write-file-functions (default-value 'write-file-functions))
                            '(t caretd--write)))
       (not (caretd--recoded-p))))

(defun caretd--ask-checked (doc method &rest params)
  "Send METHOD with PARAMS and a check of the text of DOC, as `caretd--await' does.
If the check fails, DOC has been opened again, and the request is repeated."
  (cl-loop repeat 2
           for answer = (caretd--await method (apply #'caretd--params doc :check (caretd--check t) params)
                                       (+ caretd--save-seconds 2))
           while (and (equal (caretd--reason (cdr answer)) "outOfSync") (caretd--live-p doc))
           finally return answer))

(defun caretd--confirm-overwriting (&optional reason)
  "Ask whether to save over a file that has not been merged, for REASON."
  (unless (yes-or-no-p (format "%s has changed since visited or saved%s.  Save anyway? "
                               (file-name-nondirectory buffer-file-name) (if reason (format " (%s)" reason) "")))
    (user-error "Save not confirmed")))

(defun caretd--save-in-daemon (doc)
  "Have the daemon save DOC.  Return nil if the user would have Emacs do it."
  (unless buffer-backed-up
    (let ((backup-by-copying t) (file-precious-flag nil) (break-hardlink-on-save nil)) (backup-buffer)))
  (let* ((deadline (+ (caretd--now) (* 1000 caretd--save-seconds)))
         (failure (cdr (apply #'caretd--ask-checked doc "caret/save" :deadline deadline (caretd--conversion))))
         (message (plist-get failure :message)))
    (if failure
        (progn (when (and (equal (caretd--reason failure) "io") (caretd--merged-p))
                 (or (yes-or-no-p (format "%s.  Let Emacs save? " message)) (user-error "Save not confirmed")))
               (caretd--make-way doc message))
      (set-buffer-modified-p nil)
      (message "Wrote %s" buffer-file-name)
      (setq last-coding-system-used buffer-file-coding-system
            caretd--coding buffer-file-coding-system
            caretd--saved-by-daemon (current-buffer)))))

(defun caretd--make-way (doc &optional failure)
  "Merge what the file of DOC has gained, or else ask, ahead of Emacs's own save.
FAILURE says why the daemon did not save, if it was asked to.  Return nil."
  (unless failure (caretd--ask-checked doc "caret/refresh" :saving t))
  (unless (caretd--merged-p) (caretd--confirm-overwriting failure))
  ;; The daemon would read a converted file in the encoding that it had.
  (when (or failure (caretd--conversion) (caretd--recoded-p) (not (caretd--live-p doc)))
    (caretd--detach doc)
    (set-visited-file-modtime)
    (run-at-time 0 nil (lambda (buffer) (when (buffer-live-p buffer) (with-current-buffer buffer (caretd--try-attach))))
                 (current-buffer)))
  nil)

(defun caretd--write ()
  "Save through the daemon and return non-nil, or else prepare for Emacs to save."
  (when-let* ((doc caretd--doc)
              ((file-exists-p buffer-file-name)))
    (cond ((not (caretd--flush doc)) (caretd--make-way doc caretd--refusal))
          ((caretd--suits-daemon-p) (caretd--save-in-daemon doc))
          (t (caretd--make-way doc)))))

(defun caretd--after-save ()
  "Note that the buffer and its file are equal, after a save or a revert."
  (let ((by-daemon (eq caretd--saved-by-daemon (current-buffer)))
        (doc caretd--doc))
    (setq caretd--saved-by-daemon nil)
    (caretd--warn-of-conflicts)
    (when-let* ((obstacle (and doc (not by-daemon) (caretd--obstacle))))
      (caretd--give-up doc obstacle))
    (cond ((not caretd--doc) (caretd--try-attach))
          (by-daemon (clear-visited-file-modtime))
          ;; After a revert, what the daemon has more is other people's typing, which a change would erase.
          ((or revert-buffer-in-progress-p (caretd--conversion)) (caretd--take-over) (caretd--open doc))
          ((caretd--flush doc)
           (caretd--take-over)
           (caretd--notify "textDocument/didSave" (list :textDocument (list :uri (caretd--doc-uri doc))
                                                        :applied (caretd--doc-applied doc)))))))

;;;; Giving up typing

(defun caretd--discard ()
  "Take back what was typed here and not saved, in every editor that shares it."
  (when (and (buffer-modified-p) (not (buffer-base-buffer)) (caretd--flush caretd--doc))
    (caretd--request "caret/discard" (caretd--params caretd--doc)
                     (lambda (_result failure)
                       (when failure (caretd--warn "Other editors keep your typing: %s" (plist-get failure :message)))))))

(defun caretd--leave ()
  "Detach this buffer, unless it only shares another's text."
  (when (and caretd--doc (not (buffer-base-buffer)))
    (unless revert-buffer-in-progress-p (caretd--flush caretd--doc))
    (caretd--detach caretd--doc)))

(defun caretd--abandon ()
  "Discard this buffer's unsaved typing, and detach it."
  (unless (buffer-modified-p) (caretd--warn-of-conflicts))
  (caretd--discard)
  (caretd--leave))

(defun caretd--before-exit ()
  "Abandon every buffer, unless it is a signal and not the user that ends Emacs."
  (when (and this-command caretd--process)
    (dolist (doc (hash-table-values caretd--docs))
      (with-current-buffer (caretd--doc-buffer doc) (caretd--abandon)))
    (caretd--await "caret/status" nil 1)))

(defun caretd--auto-save-changed ()
  "Keep this buffer out of the journal if its auto-saving has been turned off."
  (when (and (not buffer-auto-save-file-name) (caretd--flush caretd--doc))
    (caretd--open caretd--doc)))

;;;; Renaming

(defun caretd--renamed ()
  "Follow the buffer to the file that it now visits."
  ;; The buffer has all of a file that was renamed, and is meant to replace any other that has its new name.
  (setq caretd--merged (and caretd--doc (caretd--modtime)))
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
      ;; A new major mode would drop the folds and the buffer's own settings.
      (let ((change-major-mode-with-file-name nil))
        (set-visited-file-name file t t))
      (message "%s" news))))

(provide 'caretd-file)
;;; caretd-file.el ends here
