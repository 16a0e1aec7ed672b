;;; carets.el --- Where Emacs puts markers in a rewritten text  -*- lexical-binding: t -*-

;;; Commentary:

;; Reads [OLD, NEW, OFFSETS] as one line of JSON, and prints the new offsets.
;; It replaces the text as `revert-buffer-with-fine-grain' does.

;;; Code:

(pcase-let ((`[,old ,new ,offsets] (json-parse-string (read-from-minibuffer "")))
            (source (generate-new-buffer "new")))
  (with-current-buffer source (insert new))
  (with-temp-buffer
    (insert old)
    (let ((markers (mapcar (lambda (offset) (copy-marker (1+ offset))) offsets)))
      (replace-buffer-contents source revert-buffer-with-fine-grain-max-seconds)
      (princ (json-serialize (vconcat (mapcar #'1- markers)))))))

;;; carets.el ends here
