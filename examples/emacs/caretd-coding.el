;;; caretd-coding.el --- Coding systems as caretd names them  -*- lexical-binding: t -*-

;;; Commentary:

;; The protocol has an encoding, a byte order mark and a line end where Emacs
;; has one coding system.

;;; Code:

(require 'seq)

(defvar-local caretd--coding nil
  "The file's coding system.
If the buffer's is another, the user is converting it.")

(defconst caretd--marked-codings
  '((utf-8-with-signature . "UTF-8") (utf-16le-with-signature . "UTF-16LE")
    (utf-16be-with-signature . "UTF-16BE") (utf-16 . "UTF-16BE"))
  "The coding systems that write a byte order mark, with their encodings.")

(defun caretd--form (coding)
  "Return CODING as a plist of :encoding, :bom and :eol."
  (let* ((base (coding-system-base (or coding 'undecided)))
         (marked (alist-get base caretd--marked-codings)))
    (list :encoding
          (cond (marked)
                ((memq base '(undecided prefer-utf-8 us-ascii utf-8 utf-8-auto utf-8-emacs)) "UTF-8")
                ((symbol-name (or (coding-system-get base :mime-charset)
                                  (seq-find (lambda (alias) (string-prefix-p "cp" (symbol-name alias)))
                                            (coding-system-aliases base))
                                  base))))
          :bom (if marked t :false)
          :eol (pcase (coding-system-eol-type coding) (1 "\r\n") (2 "\r") (_ "\n")))))

(defun caretd--conversion ()
  "Return the params of a save for what the user has changed of the coding system."
  (let ((old (caretd--form caretd--coding))
        (new (caretd--form buffer-file-coding-system)))
    (append (unless (equal (take 4 old) (take 4 new)) (take 4 new))
            (unless (equal (last old 2) (last new 2)) (last new 2)))))

(defun caretd--follow-form (form)
  "Give the buffer the coding system for FORM, unless the user chose one."
  (let* ((name (plist-get form :encoding))
         (own (caretd--form caretd--coding))
         (base (cond ((plist-get form :bom) (car (rassoc name caretd--marked-codings)))
                     ((and (eq (plist-get own :bom) :false) (string-equal-ignore-case name (plist-get own :encoding)))
                      (coding-system-base caretd--coding))
                     ((intern (downcase name)))))
         (ends (pcase (or (plist-get form :eol) (plist-get own :eol)) ("\r\n" 'dos) ("\r" 'mac) (_ 'unix))))
    (when-let* (((and base (coding-system-p base) (not (caretd--conversion))))
                (coding (coding-system-change-eol-conversion base ends))
                ((not (equal own (caretd--form coding)))))
      (setq caretd--coding coding buffer-file-coding-system coding)
      (force-mode-line-update))))

(provide 'caretd-coding)
;;; caretd-coding.el ends here
