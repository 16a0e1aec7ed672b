;;; emacs_probe.el --- Let the tests look into Emacs  -*- lexical-binding: t -*-

;;; Commentary:

;; Evaluates each line that arrives on the socket $HOME/probe in the buffer
;; under test, and answers with the value as JSON.  Unlike a key or
;; emacsclient, that neither runs a command nor ends a question.

;;; Code:

(defvar probe-buffer nil "The buffer of the first file that was visited.")

(defun probe-asking-p ()
  "Return non-nil if Emacs is asking about a changed file."
  (string-match-p "changed on disk\\|has changed since\\|locked by"
                  (concat (current-message)
                          (when-let* ((window (active-minibuffer-window)))
                            (with-current-buffer (window-buffer window) (buffer-string))))))

(defun probe-count (sign)
  "Return the number after SIGN in the extension's part of the mode line."
  (let ((line (format-mode-line minor-mode-alist nil nil (current-buffer))))
    (if (string-match (concat " Caret[^ ]*" (regexp-quote sign) "\\([0-9]+\\)") line)
        (string-to-number (match-string 1 line))
      0)))

(defun probe-state ()
  "Return the fields of a State, as driver.py has it."
  (let ((window (get-buffer-window)))
    (list :text (without-restriction (buffer-substring-no-properties (point-min) (point-max)))
          :file buffer-file-name
          :cursor (save-excursion
                    (when window (goto-char (window-point window)))
                    (vector (1- (line-number-at-pos nil t)) (- (point) (pos-bol))))
          :top_line (if window (1- (line-number-at-pos (window-start window) t)) 0)
          :modified (if (buffer-modified-p) t :false)
          :attached (if (string-match-p " Caret\\(?:[^-]\\|\\'\\)" (format-mode-line minor-mode-alist nil nil (current-buffer)))
                        t :false)
          :conflicts (probe-count "!")
          :hunks (probe-count "+")
          :warnings (vconcat (seq-filter (lambda (line) (string-match-p "\\`\\(?:caretd: \\|Error\\)" line))
                                         (with-current-buffer (messages-buffer)
                                           (split-string (buffer-substring-no-properties 1 (point-max)) "\n"))))
          :asking (if (probe-asking-p) t :false))))

(defun probe-answer (client form)
  "Send CLIENT the value of the string FORM."
  (process-send-string
   client
   (condition-case failure
       (json-serialize (list :value (if probe-buffer (with-current-buffer probe-buffer (eval (read form) t)) :null)))
     (error (json-serialize (list :error (error-message-string failure))))))
  (delete-process client))

(add-hook 'find-file-hook (lambda () (setq probe-buffer (or probe-buffer (current-buffer)))))
(add-hook 'window-setup-hook
          (lambda ()
            (make-network-process :name "probe" :server t :family 'local :service (expand-file-name "~/probe")
                                  :coding 'utf-8-unix :noquery t :filter #'probe-answer :sentinel #'ignore)
            ;; The socket's file is there a moment before it takes connections.
            (make-empty-file "~/ready")))

;;; emacs_probe.el ends here
