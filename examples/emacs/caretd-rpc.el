;;; caretd-rpc.el --- The connection to caretd  -*- lexical-binding: t -*-

;;; Commentary:

;; One `caretd connect' process serves every buffer, with a JSON message a line.
;; It finds a daemon, and another when that goes.
;;
;; What arrives is queued, and handled in batches that end with the answer to
;; the latest request.  The daemon sends all that a change causes before it
;; reads on, so a batch never ends between an edit and the cursor that belongs
;; to it, and no key can land there.  That is why this is not jsonrpc.el, which
;; hands over each message from a timer of its own.  A piece of a long change
;; ends a batch too: it leaves the lines around the cursor alone.

;;; Code:

(require 'cl-lib)
(require 'subr-x)

(defgroup caretd nil
  "Keep typing and the cursor in place while other programs change a file."
  :group 'files
  :prefix "caretd-")

(defcustom caretd-program "caretd"
  "The daemon's executable: a file name, or a command to search for."
  :type 'string)

(defconst caretd--command-seconds 5
  "How long a command waits for the daemon before giving up.")

(defvar caretd--process nil "The running `caretd connect', if any.")
(defvar caretd--server nil "The result of `initialize', once it has come.")
(defvar caretd--on-lost #'ignore "Called with a reason when the connection ends.")
(defvar caretd--on-notification #'ignore "Called with each notification's method and params.")
(defvar caretd--before-batch-hook nil "Run before a batch.  A request sent here puts the batch off.")
(defvar caretd--after-batch-hook nil "Run after each batch.")

(defvar caretd--unfinished nil "The pieces of a line that has not ended, newest first.")
(defvar caretd--inbox nil "Messages not yet handled, newest first.")
(defvar caretd--callbacks (make-hash-table) "What to do with each awaited answer, by its id.")
(defvar caretd--asked 0 "The id of the latest request.")
(defvar caretd--answered 0 "The id of the latest answer that has arrived.")
(defvar caretd--busy nil "Non-nil while a message is being sent or handled.")
(defvar caretd--retry-timer nil "Comes back to a batch that had to wait.")

(defun caretd--executable ()
  "Return the file that `caretd-program' names, or signal an error."
  (or (executable-find caretd-program)
      (error "Cannot find %s; set `caretd-program'" caretd-program)))

(defun caretd--connect ()
  "Start the connection."
  (condition-case failure
      (let ((default-directory "/")
            (process-environment (default-value 'process-environment))
            (process-adaptive-read-buffering nil)
            (command (list (caretd--executable) "connect" "--reconnect"))
            (complaints (get-buffer-create " *caretd errors*")))
        (with-current-buffer complaints (erase-buffer))
        (setq caretd--process
              (make-process
               :name "caretd" :command command :noquery t
               :connection-type 'pipe :coding 'utf-8-unix
               :stderr (make-pipe-process :name "caretd errors" :buffer complaints
                                          :noquery t :sentinel #'ignore)
               :filter #'caretd--receive :sentinel #'caretd--ended))
        (caretd--request
         "initialize"
         `( :clientInfo (:name "Emacs" :version ,emacs-version)
            :capabilities (:general (:positionEncodings ["utf-32"]) :experimental (:caret nil))
            :initializationOptions (:hunks t))
         (lambda (result failure)
           (if failure (caretd--disconnect (plist-get failure :message)) (setq caretd--server result)))))
    (error (caretd--disconnect (error-message-string failure)))))

(defun caretd--disconnect (reason)
  "End the connection for REASON, which is nil if the user asked for that."
  (let ((process caretd--process))
    (setq caretd--process nil caretd--server nil caretd--inbox nil caretd--unfinished nil
          caretd--answered caretd--asked)
    (clrhash caretd--callbacks)
    (when process (delete-process process))
    (funcall caretd--on-lost reason)))

(defun caretd--ended (process &optional _event)
  "Note that PROCESS is of no more use."
  (when (eq process caretd--process)
    (if caretd--busy
        (run-at-time 0.05 nil #'caretd--ended process)
      (let ((said (with-current-buffer (get-buffer-create " *caretd errors*")
                    (string-trim (buffer-string) "\\(?:caretd[a-z ]*: \\)?"))))
        (caretd--disconnect (if (string-empty-p said) "The program has ended" said))))))

(defun caretd--send (message)
  "Send the plist MESSAGE, if there is a connection."
  (when-let* ((process caretd--process)
              (line (concat (json-serialize `(:jsonrpc "2.0" ,@message)) "\n")))
    (let ((caretd--busy t))
      (condition-case nil
          (process-send-string process line)
        (error (caretd--ended process))))))

(defun caretd--notify (method params)
  "Send the notification METHOD with PARAMS."
  (caretd--send (list :method method :params params)))

(defun caretd--request (method params &optional callback)
  "Send the request METHOD with PARAMS.
CALLBACK gets the result and the error, one of them nil."
  (when caretd--process
    (let ((id (cl-incf caretd--asked)))
      (when callback (puthash id callback caretd--callbacks))
      (caretd--send (list :id id :method method :params params)))))

(defun caretd--receive (process output)
  "Queue the messages that OUTPUT from PROCESS completes."
  (when (eq process caretd--process)
    (condition-case nil
        (let ((pieces (split-string output "\n")))
          (while (cdr pieces)
            (let ((message (json-parse-string
                            (apply #'concat (nreverse (cons (pop pieces) caretd--unfinished)))
                            :object-type 'plist :null-object nil :false-object nil)))
              (setq caretd--unfinished nil
                    caretd--answered (max (or (plist-get message :id) 0) caretd--answered))
              (push message caretd--inbox)))
          (push (car pieces) caretd--unfinished))
      (json-error (caretd--disconnect (format "%s does not speak the protocol" caretd-program))))
    (caretd--handle-between-commands)))

(defun caretd--handle-between-commands ()
  "Handle the queue, but never under a command, which may be holding positions."
  (when caretd--retry-timer (cancel-timer caretd--retry-timer))
  (setq caretd--retry-timer nil)
  (cond ((null caretd--inbox))
        ((or this-command caretd--busy inhibit-modification-hooks
             ;; These are commands that wait for a key.
             isearch-mode (> (minibuffer-depth) 0) (get-buffer-window "*Completions*" 'visible))
         (setq caretd--retry-timer (run-at-time 0.05 nil #'caretd--handle-between-commands)))
        (t (caretd--handle-batch))))

(defun caretd--piece-p (message)
  "Return non-nil if MESSAGE is a piece of a long change, and more will follow."
  (and (equal (plist-get message :method) "caret/didChange") (not (plist-get (plist-get message :params) :revision))))

(defun caretd--handle-batch ()
  "Handle the queue if it is a whole batch; otherwise see that it becomes one."
  (run-hooks 'caretd--before-batch-hook)
  (when (and caretd--inbox (or (= caretd--answered caretd--asked) (cl-some #'caretd--piece-p caretd--inbox)))
    (let* ((end (cl-position-if (lambda (message)
                                  (or (caretd--piece-p message)
                                      (and (plist-get message :id) (= caretd--answered caretd--asked))))
                                caretd--inbox))
           (batch (and end (reverse (nthcdr end caretd--inbox))))
           (process caretd--process)
           (caretd--busy t)
           (inhibit-quit t))
      (when end (setq caretd--inbox (take end caretd--inbox)))
      (save-match-data
        (dolist (message batch)
          (when (eq process caretd--process)
            (with-demoted-errors "caretd: %S" (caretd--dispatch message))))
        (run-hooks 'caretd--after-batch-hook))
      (when (and caretd--inbox (= caretd--answered caretd--asked))
        (caretd--request "caret/status" nil)))))

(defun caretd--dispatch (message)
  "Hand MESSAGE to whatever waits for it."
  (if-let* ((method (plist-get message :method)))
      (funcall caretd--on-notification method (plist-get message :params))
    (when-let* ((id (plist-get message :id))
                (callback (gethash id caretd--callbacks)))
      (remhash id caretd--callbacks)
      (funcall callback (plist-get message :result) (plist-get message :error)))))

(defun caretd--wait (done seconds)
  "Handle what arrives until the function DONE gives non-nil, and return that.
Return nil after SECONDS, or if the connection ends."
  (let ((deadline (+ (float-time) seconds)))
    (while (and (not (funcall done)) (process-live-p caretd--process) (< (float-time) deadline))
      (let ((caretd--busy t))
        (accept-process-output caretd--process 0.05 nil 0))
      (caretd--handle-batch))
    (funcall done)))

(defun caretd--await (method params &optional seconds)
  "Send the request METHOD with PARAMS, and wait for at most SECONDS.
Return a cons of the result and the error, one of them nil."
  (let ((answer nil))
    (caretd--request method params (lambda (result failure) (setq answer (cons result failure))))
    (or (caretd--wait (lambda () answer) (or seconds caretd--command-seconds))
        (list nil :message "The daemon does not answer"))))

(defun caretd--reason (failure)
  "Return the word for the cause of FAILURE, if it has one."
  (plist-get (plist-get failure :data) :reason))

(provide 'caretd-rpc)
;;; caretd-rpc.el ends here
