;;; caretd-document.el --- Keep a buffer and caretd's document equal  -*- lexical-binding: t -*-

;;; Commentary:

;; Every change of the buffer is sent at once under a new version.  A change
;; from the daemon is applied only if it carries that version, and is counted.
;; The daemon transforms whatever crosses on the way; nothing here does.
;;
;; While a buffer is attached it has no recorded modification time, so Emacs
;; neither asks about the file nor reverts it.  Detaching puts the time back.

;;; Code:

(require 'caretd-text)

(defface caretd-change '((t :inherit highlight))
  "Face for text that another program has just changed."
  :group 'caretd)

(defcustom caretd-highlight-seconds 0.8
  "How long another program's change is highlighted, or nil for not at all."
  :type '(choice number (const :tag "Never" nil))
  :group 'caretd)

(defconst caretd--highlight-limit 2000
  "A change of more edits than this is not highlighted.")

(defun caretd--now ()
  "Return the milliseconds since 1970."
  (car (time-convert nil 1000)))

(cl-defstruct (caretd--doc (:constructor caretd--make-doc) (:copier nil))
  "An attached buffer."
  buffer uri version
  (applied 0 :documentation "How many of the daemon's changes were applied since the opening.")
  (hunks nil :documentation "The daemon's last list of them.")
  (tick nil :documentation "`buffer-chars-modified-tick' of the text that the daemon knows.")
  (since (caretd--now) :documentation "When it was attached.")
  (open nil :documentation "Whether the daemon has answered the opening.")
  (doomed nil :documentation "Where the change under way starts, the text there, and the buffer's size.")
  (undone nil :documentation "Whether this command has undone something.")
  (resent 0 :documentation "When the daemon last asked for the whole text.")
  (views nil :documentation "Views by window; nil stands for the buffer's marks."))

(defvar caretd--docs (make-hash-table :test #'equal) "The attached buffers, by URI.")
(defvar caretd--outlived (make-hash-table :test #'equal)
  "By URI, when a buffer was open in a daemon that it has lost.")
(defvar caretd--last-version 0 "Shared by all buffers, so that no URI sees a version twice.")
(defvar caretd--applying nil "The document that is taking the daemon's edits.")
(defvar caretd--commanding nil "The document for which the running command awaits the daemon.")
(defvar-local caretd--doc nil "This buffer's document, while it is attached.")
(defvar-local caretd--refusal nil "Why this buffer was last left to Emacs.")
(defvar-local caretd--was-shared nil
  "Whether a daemon has had this buffer, which is then newer than its journal.")
(put 'caretd--was-shared 'permanent-local t)
(defvar-local caretd--locking nil "How to restore `create-lockfiles' on detaching.")

(defun caretd--warn (format &rest arguments)
  "Tell the user what FORMAT and ARGUMENTS say."
  (message "caretd: %s" (apply #'format-message format arguments)))

(defun caretd--params (doc &rest more)
  "Return the params of a message about DOC, with the plist MORE."
  `(:uri ,(caretd--doc-uri doc) :applied ,(caretd--doc-applied doc) ,@more))

(defun caretd--current-p (doc params)
  "Return non-nil if the daemon sent PARAMS knowing every change made to DOC."
  (eql (plist-get params :version) (caretd--doc-version doc)))

(defun caretd--live-p (doc)
  "Return non-nil if DOC is still attached."
  (eq doc (gethash (caretd--doc-uri doc) caretd--docs)))

;;;; Asking

(defun caretd--attached-doc ()
  "Return the document of this buffer, or signal that it has none."
  (if (caretd--flush caretd--doc)
      caretd--doc
    (user-error "This buffer is not attached to caretd; see `caretd-status'")))

(defun caretd--ask-daemon (method params)
  "Return the result of the request METHOD with PARAMS, or signal its failure."
  (pcase-let ((`(,result . ,failure) (caretd--await method params)))
    (if failure (user-error "%s" failure) result)))

(defun caretd--ask (method &rest params)
  "Return the result of METHOD with PARAMS for this buffer, when it has arrived."
  (caretd--ask-daemon method (apply #'caretd--params (caretd--attached-doc) params)))

(defun caretd--time (milliseconds)
  "Return the moment that is MILLISECONDS after 1970, for the user to read."
  (format-time-string "%F %T" (/ milliseconds 1000)))

(defun caretd--offer-recovery (doc)
  "Say so if a crash has left unsaved text of DOC."
  (caretd--request
   "caret/recoverable" (caretd--params doc)
   (lambda (result _failure)
     (when-let* (((caretd--live-p doc))
                 (found (car (append (plist-get result :texts) nil))))
       (message "%s has unsaved text from %s; %s brings it back" (buffer-name (caretd--doc-buffer doc))
                (caretd--time (plist-get found :time)) (substitute-command-keys "\\[caretd-recover]"))))))

;;;; Attaching

(defun caretd--attach ()
  "Open this buffer in the daemon, or note in `caretd--refusal' why not."
  (unless (setq caretd--refusal
                (cond ((caretd--obstacle))
                      ((gethash (caretd--uri buffer-file-name) caretd--docs) "another buffer visits its file")
                      ((not (caretd--base)) "it and its file have both changed; save or revert it")
                      ((caretd--text-obstacle (caretd--base)))))
    (setq caretd--doc (caretd--make-doc :buffer (current-buffer) :uri (caretd--uri buffer-file-name)))
    (puthash (caretd--doc-uri caretd--doc) caretd--doc caretd--docs)
    (clear-visited-file-modtime)
    ;; A lock would make a second Emacs ask before each change that they share.
    (setq caretd--locking (buffer-local-set-state create-lockfiles nil))
    (add-hook 'before-change-functions #'caretd--before-change 100 t)
    (add-hook 'after-change-functions #'caretd--after-change -100 t)
    (caretd--open caretd--doc (caretd--base))))

(defun caretd--open (doc base)
  "Send the buffer of DOC, to be merged with what has become of the text BASE."
  (setf (caretd--doc-version doc) (cl-incf caretd--last-version)
        (caretd--doc-applied doc) 0
        (caretd--doc-tick doc) (buffer-chars-modified-tick)
        (caretd--doc-open doc) nil)
  (setq caretd--encoding (caretd--encoding-name))
  (caretd--request
   "caret/open"
   `( :uri ,(caretd--doc-uri doc) :text ,(caretd--text) :baseText ,base :eol "\n"
      :version ,(caretd--doc-version doc) :journal ,(if buffer-auto-save-file-name t :false)
      ,@(when-let* ((times (gethash (caretd--doc-uri doc) caretd--outlived))) (list :resumes times))
      ,@(and caretd--encoding (list :encoding caretd--encoding)))
   (lambda (_result failure)
     (when (caretd--live-p doc)
       (if failure
           (caretd--give-up doc failure)
         (setf (caretd--doc-open doc) t)
         (remhash (caretd--doc-uri doc) caretd--outlived)
         (force-mode-line-update t)
         (unless caretd--was-shared (caretd--offer-recovery doc))
         (setq caretd--was-shared t)
         (caretd--note-disk doc))))))

(defun caretd--detach (doc)
  "Close DOC, and give Emacs back its own watch over the file."
  (when (and doc (caretd--live-p doc))
    (remhash (caretd--doc-uri doc) caretd--docs)
    (with-current-buffer (caretd--doc-buffer doc)
      (setq caretd--doc nil)
      (remove-hook 'before-change-functions #'caretd--before-change t)
      (remove-hook 'after-change-functions #'caretd--after-change t)
      (without-restriction (remove-overlays nil nil 'caretd-hunk t))
      (buffer-local-restore-state caretd--locking)
      (when (and (eq (visited-file-modtime) 0) (equal (car caretd--disk) buffer-file-name))
        (set-visited-file-modtime (nth 2 caretd--disk)))
      (force-mode-line-update))
    (caretd--notify "textDocument/didClose" (list :textDocument (list :uri (caretd--doc-uri doc))))))

(defun caretd--give-up (doc reason)
  "Detach DOC, and tell the user the REASON."
  (caretd--detach doc)
  (with-current-buffer (caretd--doc-buffer doc)
    (setq caretd--refusal reason)
    (caretd--warn "%s is left to Emacs: %s" (buffer-name) reason)))

;;;; The buffer's own changes

(defun caretd--send-change (doc text &optional range)
  "Report that TEXT has replaced RANGE of DOC, or else all of it."
  (if-let* ((obstacle (caretd--text-obstacle text)))
      (caretd--give-up doc obstacle)
    (setf (caretd--doc-version doc) (cl-incf caretd--last-version)
          (caretd--doc-tick doc) (buffer-chars-modified-tick))
    (caretd--notify
     "textDocument/didChange"
     (list :textDocument (list :uri (caretd--doc-uri doc) :version (caretd--doc-version doc))
           :applied (caretd--doc-applied doc)
           :contentChanges (vector `(:text ,text ,@(and range (list :range range))))))))

(defun caretd--flush (doc)
  "Send the whole text of DOC if it has changed behind the change hooks.
Return non-nil if DOC is attached."
  (when (and doc (caretd--live-p doc))
    (with-current-buffer (caretd--doc-buffer doc)
      (unless (eql (caretd--doc-tick doc) (buffer-chars-modified-tick))
        (caretd--send-change doc (caretd--text))))
    (caretd--live-p doc)))

(defun caretd--own-change-p (doc)
  "Return non-nil if the change under way in DOC is to be reported now.
A revert is reported as one text afterwards, so that the daemon can tell it
from typing."
  (and doc (caretd--live-p doc) (not (eq doc caretd--applying)) (not revert-buffer-in-progress-p)))

(defun caretd--before-change (start end)
  "Remember the text from START to END, of which some may be about to go."
  (let ((doc caretd--doc))
    (when (and (caretd--own-change-p doc) (caretd--flush doc))
      (setf (caretd--doc-doomed doc)
            (list start (without-restriction (buffer-substring-no-properties start end)) (buffer-size))))))

(defun caretd--after-change (start end old-length)
  "Report that the text from START to END has replaced OLD-LENGTH characters."
  (when-let* ((doc caretd--doc)
              ((caretd--own-change-p doc))
              ((not (eql (caretd--doc-tick doc) (buffer-chars-modified-tick)))))
    (when undo-in-progress (setf (caretd--doc-undone doc) t))
    (pcase-let ((`(,from ,old ,size) (caretd--doc-doomed doc)))
      (setf (caretd--doc-doomed doc) nil)
      (save-match-data
        ;; Emacs does not promise that the two hooks come in matching pairs.
        (if (not (and from (<= from start (+ start old-length) (+ from (length old)))
                      (= (buffer-size) (+ size (- end start old-length)))))
            (caretd--flush doc)
          (caretd--keep-landmark (caretd--doc-tick doc) start)
          (let ((position (caretd--position start))
                (gone (substring old (- start from) (+ (- start from) old-length))))
            (caretd--send-change doc (without-restriction (buffer-substring-no-properties start end))
                                 (list :start position :end (caretd--position-after position gone)))))))))

(defun caretd--check-undo (doc)
  "Keep an undo from marking DOC as unmodified when its file differs.
Undo goes by the recorded modification time, and there is none."
  (when (caretd--doc-undone doc)
    (setf (caretd--doc-undone doc) nil)
    (with-current-buffer (caretd--doc-buffer doc)
      (unless (or (buffer-modified-p) (equal (caretd--text) (cadr (caretd--read-disk))))
        (set-buffer-modified-p t)))))

(defun caretd--resend (doc)
  "Answer the daemon's complaint that it has lost track of DOC."
  (if (< (- (float-time) (caretd--doc-resent doc)) caretd--silence-limit)
      (caretd--give-up doc "it keeps falling out of sync")
    (setf (caretd--doc-resent doc) (float-time))
    (caretd--warn "%s fell out of sync, and was sent again" (buffer-name))
    (caretd--send-change doc (caretd--text))
    ;; The count of applied changes may be what was wrong, and only an opening resets it.
    (when (caretd--live-p doc) (caretd--open doc (caretd--text)))))

;;;; Other programs' changes

(defun caretd--apply (doc params)
  "Apply to DOC, as one undo step, the edits in the `caret/didChange' PARAMS."
  (let* ((edits (append (plist-get params :edits) nil))
         (spans (caretd--spans (mapcar (lambda (edit) (plist-get edit :range)) edits)))
         (texts (mapcar (lambda (edit) (plist-get edit :newText)) edits))
         (own (and (eq doc caretd--commanding) (equal (plist-get params :source) "command")))
         (size (+ (buffer-size) (cl-loop for (start . end) in spans for text in texts
                                         sum (- (length text) (- end start)))))
         (caretd--applying doc)
         (inhibit-read-only (not own))
         (deactivate-mark deactivate-mark))
    (undo-boundary)
    (condition-case failure
        (progn
          (atomic-change-group
            (without-restriction
              (save-excursion
                (cl-loop for (start . end) in (reverse spans) for text in (reverse texts)
                         do (caretd--replace start end text))))
            (unless (= size (buffer-size)) (error "A change hook edited the buffer")))
          (cl-incf (caretd--doc-applied doc))
          (setf (caretd--doc-tick doc) (buffer-chars-modified-tick))
          (unless own (caretd--highlight spans texts))
          (when (member (plist-get params :source) '("disk" "discard")) (caretd--note-disk doc)))
      ;; Sent again, it would fail again.
      (error (caretd--give-up doc (error-message-string failure))))
    (undo-boundary)))

(defun caretd--replace (start end text)
  "Replace START to END by TEXT, leaving a marker at either edge on that edge."
  (goto-char start)
  (insert text)
  (delete-region (point) (+ (point) (- end start))))

(defun caretd--highlight (spans texts)
  "Briefly highlight TEXTS, which have replaced SPANS."
  (when (and caretd-highlight-seconds (length< spans caretd--highlight-limit))
    (let* ((shift 0)
           (overlays (cl-loop for (start . end) in spans for text in texts
                              collect (make-overlay (+ start shift) (+ start shift (length text)) nil t)
                              do (cl-incf shift (- (length text) (- end start))))))
      (dolist (overlay overlays) (overlay-put overlay 'face 'caretd-change))
      (run-at-time caretd-highlight-seconds nil #'mapc #'delete-overlay overlays))))

(defun caretd--note-disk (doc)
  "Bring `caretd--disk' of DOC up to the file, which the daemon has just merged."
  (with-current-buffer (caretd--doc-buffer doc)
    (when-let* (((or (buffer-modified-p) (not (caretd--disk-unchanged-p))))
                (disk (caretd--read-disk)))
      (cond ((equal (cadr disk) (caretd--text))
             (caretd--take-disk disk)
             (set-buffer-modified-p nil))
            ;; The daemon merges neither an empty file into typing, nor what is not text.
            ((or (string-match-p "\\`\\'\\|\0" (cadr disk)) (caretd--text-obstacle (cadr disk))))
            ;; The file may be newer than the merge: have the daemon catch up first.
            (t (let ((known caretd--disk) (version (caretd--doc-version doc)))
                 (caretd--request
                  "caret/refresh" (caretd--params doc)
                  (lambda (result _failure)
                    (when (and (caretd--live-p doc) result)
                      (with-current-buffer (caretd--doc-buffer doc)
                        (if (and (eq known caretd--disk) (eql version (caretd--doc-version doc)))
                            (caretd--take-disk disk)
                          (caretd--note-disk doc))))))))))))

(defun caretd--disk-unchanged-p ()
  "Return non-nil if the file is as `caretd--disk' has it."
  (time-equal-p (caretd--modtime) (nth 2 caretd--disk)))

(provide 'caretd-document)
;;; caretd-document.el ends here
