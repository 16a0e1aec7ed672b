;;; lint-emacs.el --- Fail on any warning in Emacs Lisp files  -*- lexical-binding: t -*-

;;; Commentary:

;; Byte-compiles the files on the command line, into temporary files, and runs
;; checkdoc on them.

;;; Code:

(require 'bytecomp)
(require 'checkdoc)

(let* ((clean t)
       (compiled (make-temp-file "lint" nil ".elc"))
       (byte-compile-error-on-warn t)
       (byte-compile-dest-file-function (lambda (_source) compiled))
       (checkdoc-create-error-function
        (lambda (text start &rest _)
          (setq clean nil)
          (message "%s:%d: %s" buffer-file-name (line-number-at-pos start) text)
          nil)))
  (dolist (file command-line-args-left)
    (unless (byte-compile-file file) (setq clean nil))
    (checkdoc-file file))
  (delete-file compiled)
  (kill-emacs (if clean 0 1)))

;;; lint-emacs.el ends here
