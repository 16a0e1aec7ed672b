;;; caretd-commands.el --- The daemon's commands, and formatting  -*- lexical-binding: t -*-

;;; Commentary:

;; A command waits for the daemon, so that the next key finds its result.

;;; Code:

(require 'caretd-history)
(require 'caretd-review)
(require 'caretd-turns)
(require 'caretd-view)
(require 'map)

(defcustom caretd-profile "code"
  "Whose idea of a word the daemon's commands use."
  :type '(choice (const :tag "Identifiers and runs of punctuation" "code")
                 (const :tag "Unicode words, as on macOS" "cocoa")
                 (const :tag "Emacs's Text mode" "emacs"))
  :group 'caretd)

(defcustom caretd-format-command nil
  "The shell command for `caretd-format-buffer', or nil to be asked.
It reads the text on standard input and prints the new text."
  :type '(choice (const :tag "Ask" nil) string)
  :group 'caretd)

(defvar caretd--format-history nil "The commands given to `caretd-format-buffer'.")

(defun caretd--in-window-p ()
  "Return non-nil if the selected window is a view of the current buffer."
  (and caretd--doc (eq (caretd--doc-buffer caretd--doc) (current-buffer)) (eq (window-buffer) (current-buffer))))

(defun caretd--perform (profile method &rest params)
  "Under PROFILE, have the daemon do METHOD with PARAMS in the selected window.
Return the result once the buffer shows it."
  (let* ((doc (caretd--attached-doc))
         (view (caretd--view doc (if (caretd--in-window-p) (selected-window)
                                   (user-error "This window does not show the file's own buffer"))))
         (caretd--commanding doc))
    (caretd--report-selections doc)
    (unless (equal profile (caretd--view-profile view))
      (setf (caretd--view-profile view) profile)
      (caretd--ask-view doc view "caret/configure" :profile profile :tabWidth tab-width))
    (apply #'caretd--ask method :view (caretd--view-name view) params)))

;;;###autoload
(defun caretd-command (command &optional count)
  "Run the daemon's COMMAND, such as \"moveLineUp\", COUNT times."
  (interactive
   (list (completing-read "Command: " (append (map-nested-elt caretd--server
                                                              '(:capabilities :experimental :caret :commands))
                                              nil))
         (prefix-numeric-value current-prefix-arg)))
  (caretd--perform caretd-profile "caret/command" :command command :count (or count 1)))

;;;###autoload
(defun caretd-key (event)
  "Do what the key EVENT does among the daemon's Emacs keys."
  (interactive (list (pcase (read-key-sequence-vector "Key for caretd: " nil t)
                       ;; That is how a terminal sends Meta.
                       (`[?\e ,event] (event-apply-modifier event 'meta 27 "M-"))
                       (`[,event] event)
                       (_ (user-error "The daemon's keys have no prefixes")))))
  (let* ((event (alist-get event '((?\t . tab) (?\r . return) (0 . ?\C-\s)) event))
         (base (event-basic-type event))
         (key (concat (mapconcat (lambda (modifier)
                                   (alist-get modifier '((control . "ctrl+") (meta . "alt+") (shift . "shift+")
                                                         (super . "cmd+"))
                                              ""))
                                 (event-modifiers event))
                      (or (alist-get base '((?\d . "backspace") (?\s . "space") (prior . "pageup")
                                            (next . "pagedown") (return . "enter") (deletechar . "delete")))
                          (if (characterp base) (string base) (symbol-name base))))))
    (unless (plist-get (caretd--perform "emacs" "caret/key" :key key) :command)
      (user-error "The daemon binds nothing to %s" key))))

(defun caretd--move (unit count fallback)
  "Move over COUNT of the daemon's UNIT, or without the daemon call FALLBACK."
  (cond ((not (and (caretd--in-window-p) (caretd--flush caretd--doc))) (funcall fallback count))
        ((/= count 0)
         ;; In Emacs a motion stretches an active region, which is just to leave the mark alone.
         (let ((caretd--ignore-region t))
           (caretd-command (concat "move" unit (if (> count 0) "Forward" "Backward")) (abs count))))))

;;;###autoload
(defun caretd-forward-word (&optional count)
  "Move forward over COUNT words, as `caretd-profile' has them."
  (interactive "^p")
  (caretd--move "Word" (or count 1) #'forward-word))

;;;###autoload
(defun caretd-backward-word (&optional count)
  "Move backward over COUNT words, as `caretd-profile' has them."
  (interactive "^p")
  (caretd-forward-word (- (or count 1))))

(declare-function subword-forward "subword")

;;;###autoload
(defun caretd-forward-subword (&optional count)
  "Move forward over COUNT parts of names like readCSVRow_MAX."
  (interactive "^p")
  (caretd--move "Subword" (or count 1) (lambda (count) (require 'subword) (subword-forward count))))

;;;###autoload
(defun caretd-backward-subword (&optional count)
  "Move backward over COUNT parts of names like readCSVRow_MAX."
  (interactive "^p")
  (caretd-forward-subword (- (or count 1))))

;;;###autoload
(defun caretd-kill-word (&optional count)
  "Kill COUNT words, as `caretd-profile' has them, into Emacs's kill ring."
  (interactive "p")
  (let ((start (point-marker)))
    (caretd-forward-word count)
    (kill-region start (point))
    (set-marker start nil)))

;;;###autoload
(defun caretd-backward-kill-word (&optional count)
  "Kill COUNT words backward, as `caretd-profile' has them."
  (interactive "p")
  (caretd-kill-word (- (or count 1))))

(defvar-keymap caretd-prefix-map
  :doc "The commands that `caretd-keys-mode' puts under a prefix."
  "f" #'caretd-format-buffer
  "k" #'caretd-key
  "x" #'caretd-command
  "n" #'caretd-next-hunk
  "p" #'caretd-previous-hunk
  "s" #'caretd-show-hunk
  "t" #'caretd-take-back-hunk
  "d" #'caretd-keep-hunk
  "a" #'caretd-keep-all-hunks
  "l" #'caretd-list-hunks
  "h" #'caretd-history
  "u" #'caretd-turns
  "w" #'caretd-blame
  "<right>" #'caretd-forward-subword
  "<left>" #'caretd-backward-subword)

(defvar-keymap caretd-keys-mode-map
  "<remap> <forward-word>" #'caretd-forward-word
  "<remap> <backward-word>" #'caretd-backward-word
  "<remap> <kill-word>" #'caretd-kill-word
  "<remap> <backward-kill-word>" #'caretd-backward-kill-word
  "C-c ;" caretd-prefix-map)

;;;###autoload
(define-minor-mode caretd-keys-mode
  "Move and kill by the daemon's words, and bind caretd's other commands.
A buffer that is not attached keeps Emacs's own words.

\\{caretd-keys-mode-map}"
  :global t
  :group 'caretd)

;;;###autoload
(defun caretd-format-buffer (command)
  "Pass the buffer through the shell COMMAND, and merge in what it prints.
Typing goes on meanwhile, and is kept.  Interactively, use
`caretd-format-command'; ask if that is nil, or with a prefix argument."
  (interactive (list (or (and (not current-prefix-arg) caretd-format-command)
                         (read-shell-command "Format through: " (car caretd--format-history)
                                             'caretd--format-history))))
  (barf-if-buffer-read-only)
  (let ((doc (caretd--attached-doc))
        (arguments (list shell-file-name shell-command-switch command))
        (environment process-environment)
        (program (caretd--executable))
        (directory default-directory))
    ;; The filter has its own connection, so it starts once the daemon has all that was typed.
    (caretd--request
     "caret/view" (caretd--params doc)
     (lambda (_view _failure)
       (when (caretd--live-p doc)
         (let ((default-directory directory)
               (process-environment environment))
           (make-process :name "caretd filter" :buffer (generate-new-buffer " *caretd filter*")
                         :command `(,program "filter" ,(buffer-file-name (caretd--doc-buffer doc)) "--" ,@arguments)
                         :connection-type 'pipe :noquery t :sentinel #'caretd--format-ended)))))))

(defun caretd--format-ended (process _event)
  "Show what the formatting PROCESS said, if it has failed."
  (unless (process-live-p process)
    (let ((said (with-current-buffer (process-buffer process) (string-trim (buffer-string)))))
      (kill-buffer (process-buffer process))
      (unless (zerop (process-exit-status process))
        (caretd--warn "%s" said)))))

(provide 'caretd-commands)
;;; caretd-commands.el ends here
