;;; caretd.el --- Keep typing while other programs change the file  -*- lexical-binding: t -*-

;; Version: 0.3.0
;; Package-Requires: ((emacs "30.1"))
;; Keywords: files, convenience

;;; Commentary:

;; With `global-caretd-mode' on, the caretd daemon watches the file of each
;; buffer.  What a formatter, an agent or git writes there is merged into the
;; buffer with no question, as one undo step.  Unsaved typing is kept, and
;; point, the region, marks, registers and folds stay on their text.
;;
;; Each such change is a hunk, and stays marked until you have reviewed it.
;; Where you and another program changed the same words, yours stay and are
;; underlined; that hunk is a conflict.
;;
;;   `caretd-next-hunk'         move to the next, and show its other text
;;   `caretd-previous-hunk'     likewise, backward
;;   `caretd-show-hunk'         show the other text of this one
;;   `caretd-keep-hunk'         keep the text
;;   `caretd-take-back-hunk'    put the other text there
;;   `caretd-keep-all-hunks'    keep every plain change
;;   `caretd-list-hunks'        list them across files
;;
;; `caretd-next-conflict', `caretd-show-conflict', `caretd-take-conflict' and
;; `caretd-dismiss-conflict' pass over the other hunks.
;;
;; Other commands:
;;
;;   `caretd-history'           list, compare and restore earlier texts
;;   `caretd-turns'             list, show and take back a project's turns
;;   `caretd-blame'             say who wrote this line
;;   `caretd-follow-text'       go where this text has moved to
;;   `caretd-recover'           bring back unsaved text after a crash
;;   `caretd-format-buffer'     run any formatter while you type on
;;   `caretd-keys-mode'         the daemon's words, and keys for all of these
;;   `caretd-command'           run a command of the daemon by name
;;   `caretd-key'               run one of the daemon's Emacs keys
;;   `caretd-status'            say what is attached, or why not
;;   `caretd-reconnect'         try the daemon again now
;;
;; The mode line shows "Caret" when attached, "Caret+3!2" with three hunks of
;; which two are conflicts, and "Caret-" when the buffer is left to Emacs.
;; Without the daemon Emacs guards changed files as it always does, and unsaved
;; text is merged when it is back.

;;; Code:

(require 'caretd-commands)
(require 'caretd-file)
(require 'caretd-follow)
(require 'caretd-show)

(defvar caretd--outage nil "Why the program is not running; it was said once.")
(defvar caretd--idle-timer nil "Reports marks and viewports in a pause.")
(defvar caretd-mode)

;;;; The connection

(defun caretd--buffers ()
  "Return the buffers that want the daemon."
  (seq-filter (lambda (buffer) (and (buffer-file-name buffer) (buffer-local-value 'caretd-mode buffer)))
              (buffer-list)))

(defun caretd--try-attach ()
  "Attach this buffer if it should be, connecting first if need be."
  (when (and caretd-mode buffer-file-name (not caretd--doc) (not (setq caretd--refusal (caretd--obstacle))))
    (unless caretd--process (caretd--start))
    (when caretd--process (caretd--attach))))

(defun caretd--start ()
  "Run the program."
  (caretd--connect)
  (when caretd--process
    (add-hook 'post-command-hook #'caretd--after-command 90)
    (add-hook 'kill-emacs-query-functions #'caretd--confirm-exit)
    (add-hook 'kill-emacs-hook #'caretd--before-exit)
    (setq caretd--idle-timer (run-with-idle-timer 0.2 t #'caretd--report-all))))

(defun caretd--lost (reason)
  "Leave every buffer to Emacs.  With a REASON, say it once."
  (mapc #'caretd--detach (hash-table-values caretd--docs))
  (remove-hook 'post-command-hook #'caretd--after-command)
  (when caretd--idle-timer (cancel-timer caretd--idle-timer))
  (when (and reason (not caretd--outage))
    (caretd--warn "%s.  Emacs guards your files; `caretd-reconnect' tries again" reason))
  (setq caretd--idle-timer nil caretd--outage reason))

;;;###autoload
(defun caretd-reconnect ()
  "Try the daemon now, and merge each buffer's unsaved text into it."
  (interactive)
  (setq caretd--outage nil)
  (caretd--notify "caret/reconnect" nil)
  (dolist (buffer (caretd--buffers))
    (with-current-buffer buffer (caretd--try-attach))))

;;;; Messages

(defun caretd--each-doc (function)
  "Call FUNCTION with each document, once the daemon has all its text."
  (dolist (doc (hash-table-values caretd--docs))
    (cond ((not (buffer-live-p (caretd--doc-buffer doc))) (remhash (caretd--doc-uri doc) caretd--docs))
          ((caretd--flush doc) (funcall function doc)))))

(defun caretd--after-command ()
  "Report what the last command did."
  (caretd--each-doc (lambda (doc)
                      (when (or (caretd--doc-views doc) (get-buffer-window (caretd--doc-buffer doc) t))
                        (caretd--report-selections doc)))))

(defun caretd--report-all ()
  "Report what is too costly to look at after every key."
  (unless caretd--busy
    (caretd--each-doc (lambda (doc)
                        (when (get-buffer-window (caretd--doc-buffer doc) t)
                          (caretd--report-viewports doc)
                          (caretd--report-marks doc))))))

(defun caretd--before-batch ()
  "Report all that a queued change could move, so that the daemon places it."
  (let ((changing (cl-loop for message in caretd--inbox
                           when (member (plist-get message :method) '("caret/didChange" "caret/didChangeSelections"))
                           collect (plist-get (plist-get message :params) :uri))))
    (caretd--each-doc (lambda (doc)
                        (when (member (caretd--doc-uri doc) changing)
                          (caretd--report-selections doc)
                          (caretd--report-marks doc))))))

(defun caretd--after-batch ()
  "Show where the batch has left each view."
  (dolist (doc (hash-table-values caretd--docs))
    (when (caretd--doc-views doc) (caretd--settle-views doc))))

(defun caretd--notified (method params)
  "Act on the daemon's notification METHOD with PARAMS."
  (pcase method
    ((and "window/showMessage" (guard (> (plist-get params :type) 2))) (message "%s" (plist-get params :message)))
    ("window/showMessage" (caretd--warn "%s" (plist-get params :message)))
    ("caret/outOfSync"
     (dolist (buffer (caretd--buffers))
       (with-current-buffer buffer
         (when (equal (caretd--uri buffer-file-name) (plist-get params :uri))
           (if caretd--doc (caretd--open caretd--doc) (caretd--try-attach)))))))
  (when-let* ((doc (gethash (plist-get params :uri) caretd--docs)))
    (with-current-buffer (caretd--doc-buffer doc)
      (let ((view (caretd--view-named doc (plist-get params :view))))
        (pcase method
          ("caret/didRenameFile" (caretd--follow-rename (caretd--file (plist-get params :newUri))))
          ("caret/didMoveText" (caretd--text-moved doc params))
          ("caret/didChangeHunks" (caretd--take-hunks doc params))
          ((guard (not (caretd--current-p doc params))))
          ("caret/didChange"
           (caretd--hold-views doc)
           (caretd--apply doc params))
          ("caret/didChangeState" (caretd--follow-state params))
          ((guard (not view)))
          ("caret/didChangeSelections"
           (setf (caretd--view-told view) params (caretd--view-moved view) t))
          ((and "caret/revealRange" (guard (equal (plist-get params :cause) "agent")))
           (setf (caretd--view-row view) nil)
           (caretd--show-range params))
          ;; After another program's change point keeps its row, so padding would only make the view jump.
          ((and "caret/revealRange" (guard (not (equal (plist-get params :cause) "rebase"))))
           (setf (caretd--view-row view) nil (caretd--view-padding view) (plist-get params :padding))))))))

(setq caretd--on-lost #'caretd--lost
      caretd--on-notification #'caretd--notified)
(add-hook 'caretd--before-batch-hook #'caretd--before-batch)
(add-hook 'caretd--after-batch-hook #'caretd--after-batch)

;;;; The modes

(defconst caretd--buffer-hooks
  '((write-file-functions . caretd--write)
    (after-save-hook . caretd--after-save)
    (before-revert-hook . caretd--discard)
    (after-revert-hook . caretd--after-save)
    (after-set-visited-file-name-hook . caretd--renamed)
    (auto-save-mode-hook . caretd--auto-save-changed)
    (change-major-mode-hook . caretd--leave)
    (kill-buffer-hook . caretd--abandon))
  "The hooks that `caretd-mode' uses in its buffer, and their functions.")

(defun caretd--lighter ()
  "Return the text for the mode line."
  (and buffer-file-name
       (concat " Caret" (and (not (and caretd--doc (caretd--doc-open caretd--doc))) "-")
               (and (> (length (caretd--review :hunks)) 0) (format "+%d" (length (caretd--review :hunks))))
               (and (caretd--review :warning) (format "!%d" (caretd--review :conflicts))))))

;;;###autoload
(define-minor-mode caretd-mode
  "Merge other programs' changes into this buffer while you type.
See `caretd-help' for the commands, and `caretd-status' if nothing happens."
  :lighter (:eval (caretd--lighter))
  :group 'caretd
  (pcase-dolist (`(,hook . ,function) caretd--buffer-hooks)
    (if caretd-mode (add-hook hook function -90 t) (remove-hook hook function t)))
  (if caretd-mode
      (caretd--try-attach)
    (caretd--leave)
    (unless (caretd--buffers) (caretd--disconnect nil))))

(defun caretd--turn-on ()
  "Turn on `caretd-mode' if this buffer visits a file, or may be saved to one."
  (when (or buffer-file-name (not (or (string-prefix-p " " (buffer-name)) (derived-mode-p 'special-mode))))
    (caretd-mode)))

;;;###autoload
(define-globalized-minor-mode global-caretd-mode caretd-mode caretd--turn-on :group 'caretd)

;;;###autoload
(defun caretd-status ()
  "Show the state of the connection, and of each buffer that visits a file."
  (interactive)
  (let ((buffers (seq-filter #'buffer-file-name (buffer-list))))
    (with-help-window "*caretd status*"
      (insert "Program: " (or (executable-find caretd-program) (concat caretd-program ", not found")) "\n"
              "Daemon:  " (cond (caretd--server
                                 (format "connected, version %s" (map-nested-elt caretd--server '(:serverInfo :version))))
                                (caretd--process "connecting")
                                (caretd--outage (concat "not connected: " caretd--outage))
                                (t "not connected: no buffer needs it"))
              "\n\n")
      (dolist (buffer buffers)
        (insert (with-current-buffer buffer
                  (format "%s: %s%s\n" (buffer-name)
                          (cond ((not caretd-mode) "caretd-mode is off")
                                (caretd--doc "attached")
                                (t (format-message "left to Emacs: %s" (or caretd--refusal "there is no daemon"))))
                          (if (caretd--review :warning) (format ", conflicts: %d" (caretd--review :conflicts)) ""))))))))

;;;###autoload
(defun caretd-help ()
  "Show a page on using caretd."
  (interactive)
  (finder-commentary "caretd"))

(provide 'caretd)
;;; caretd.el ends here
