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
  (review nil :documentation "The daemon's last word on its hunks.")
  (tick nil :documentation "`buffer-chars-modified-tick' of the text that the daemon knows.")
  (opening nil :documentation "The version of its last opening.")
  (open nil :documentation "Whether the daemon has answered the opening.")
  (doomed nil :documentation "Where the change under way starts, the text there, and the buffer's size.")
  (views nil :documentation "Views by window; nil stands for the buffer's marks."))

(defvar caretd--docs (make-hash-table :test #'equal) "The attached buffers, by URI.")
(defvar caretd--last-version 0 "Shared by all buffers, so that no URI sees a version twice.")
(defvar caretd--applying nil "The document that is taking the daemon's edits.")
(defvar caretd--commanding nil "The document for which the running command awaits the daemon.")
(defvar-local caretd--doc nil "This buffer's document, while it is attached.")
(defvar-local caretd--refusal nil "Why this buffer was last left to Emacs.")
(defvar-local caretd--was-shared nil "Whether a daemon has had this buffer.")
(defvar-local caretd--merged nil "The modification time of the last file that the buffer has all of.")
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
    (if failure (user-error "%s" (plist-get failure :message)) result)))

(defun caretd--ask (method &rest params)
  "Return the result of METHOD with PARAMS for this buffer, when it has arrived."
  (caretd--ask-daemon method (apply #'caretd--params (caretd--attached-doc) params)))

(defun caretd--offer-recovery (doc)
  "Say so if a crash has left unsaved text of DOC."
  (caretd--request
   "caret/recoverable" (caretd--params doc)
   (lambda (result _failure)
     (when-let* (((caretd--live-p doc))
                 (found (car (append (plist-get result :texts) nil))))
       (message "%s; %s brings it back" (plist-get found :notice) (substitute-command-keys "\\[caretd-recover]"))))))

;;;; Attaching

(defun caretd--attach ()
  "Open this buffer in the daemon, or note in `caretd--refusal' why not."
  (unless (setq caretd--refusal
                (cond ((caretd--obstacle))
                      ((gethash (caretd--uri buffer-file-name) caretd--docs) "another buffer visits its file")))
    (setq caretd--doc (caretd--make-doc :buffer (current-buffer) :uri (caretd--uri buffer-file-name)))
    (puthash (caretd--doc-uri caretd--doc) caretd--doc caretd--docs)
    ;; A lock would make a second Emacs ask before each change that they share.
    (setq caretd--locking (buffer-local-set-state create-lockfiles nil))
    (add-hook 'before-change-functions #'caretd--before-change 100 t)
    (add-hook 'after-change-functions #'caretd--after-change -100 t)
    (caretd--take-over)
    (caretd--open caretd--doc)))

(defun caretd--take-over ()
  "Take the watch over the file from Emacs, which has just read or written it."
  (unless (eq (visited-file-modtime) 0) (setq caretd--merged (visited-file-modtime)))
  (unless (and caretd--coding (buffer-modified-p)) (setq caretd--coding buffer-file-coding-system))
  (clear-visited-file-modtime))

(defun caretd--merged-p ()
  "Return non-nil if the buffer is known to have all of its file."
  (and caretd--merged (time-equal-p (caretd--modtime) caretd--merged)))

(defun caretd--open (doc)
  "Send the buffer of DOC, to be merged with whatever has become of its file."
  (let ((version (cl-incf caretd--last-version))
        (form (caretd--form caretd--coding))
        (now (caretd--now)))
    (caretd--request
     "caret/open"
     (caretd--params doc :text (caretd--text) :modified (if (buffer-modified-p) t :false) :version version
                     :readAt (if (caretd--merged-p) now :null) :crIsText t :fileEol (plist-get form :eol)
                     :encoding (plist-get form :encoding) :journal (if buffer-auto-save-file-name t :false))
     (lambda (_result failure)
       (when (and (caretd--live-p doc) (eql version (caretd--doc-opening doc)))
         (with-current-buffer (caretd--doc-buffer doc) (caretd--opened doc failure)))))
    (without-restriction (remove-overlays nil nil 'caretd-hunk t))
    (setf (caretd--doc-version doc) version
          (caretd--doc-opening doc) version
          (caretd--doc-applied doc) 0
          (caretd--doc-review doc) nil
          (caretd--doc-tick doc) (buffer-chars-modified-tick))))

(defun caretd--opened (doc failure)
  "Take the answer to the opening of DOC, which may be a FAILURE."
  (cond ((equal (caretd--reason failure) "disconnected")
         (caretd--detach doc t)
         (setq caretd--refusal (plist-get failure :message)))
        (failure (caretd--give-up doc (plist-get failure :message)))
        (t (setf (caretd--doc-open doc) t)
           (force-mode-line-update t)
           (unless caretd--was-shared (caretd--offer-recovery doc))
           (setq caretd--was-shared t))))

(defun caretd--detach (doc &optional for-now)
  "Give Emacs back its own watch over the file of DOC.
Close DOC too, unless FOR-NOW."
  (when (and doc (caretd--live-p doc))
    (remhash (caretd--doc-uri doc) caretd--docs)
    (with-current-buffer (caretd--doc-buffer doc)
      (setq caretd--doc nil)
      (remove-hook 'before-change-functions #'caretd--before-change t)
      (remove-hook 'after-change-functions #'caretd--after-change t)
      (without-restriction (remove-overlays nil nil 'caretd-hunk t))
      (buffer-local-restore-state caretd--locking)
      (when (and (eq (visited-file-modtime) 0) caretd--merged) (set-visited-file-modtime caretd--merged))
      (force-mode-line-update))
    (unless for-now
      (caretd--notify "textDocument/didClose" (list :textDocument (list :uri (caretd--doc-uri doc))
                                                    :applied (caretd--doc-applied doc))))))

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
           :applied (caretd--doc-applied doc) :check (caretd--check)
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
         (far (not (when-let* ((window (get-buffer-window)))
                     (seq-some (lambda (span) (<= (window-start window) (car span) (window-end window))) spans))))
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
          (unless own (caretd--highlight spans texts)))
      ;; Sent again, it would fail again.
      (error (caretd--give-up doc (error-message-string failure))))
    ;; Without a record of point, an undo goes to what it undid.
    (when (and far (consp buffer-undo-list))
      (let ((count (or (cl-position nil buffer-undo-list) (length buffer-undo-list))))
        (setq buffer-undo-list (cl-delete-if #'integerp buffer-undo-list :end count))))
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

(defun caretd--follow-state (params)
  "Take the `caret/didChangeState' PARAMS, which are of this buffer's present text."
  (when-let* ((stamp (plist-get params :stamp)))
    (setq caretd--merged (cons (+ (* (plist-get stamp :seconds) 1000000000) (plist-get stamp :nanoseconds)) 1000000000)))
  (caretd--follow-form (plist-get params :file))
  (let ((modified (or (not (plist-get params :saved)) (and (caretd--conversion) t))))
    (unless (eq modified (and (buffer-modified-p) t)) (set-buffer-modified-p modified))))

(provide 'caretd-document)
;;; caretd-document.el ends here
