;;; caretd-coding.el --- Coding systems as caretd sees them  -*- lexical-binding: t -*-

;;; Commentary:

;; The daemon has a rule for a file whose encoding nobody names: UTF-8, UTF-16
;; with a byte order mark, or else Windows-1252.  That rule also follows a tool
;; that converts the file, so the encoding is named only where Emacs differs.

;;; Code:

(require 'subr-x)

(defvar-local caretd--encoding nil "The encoding that was named to the daemon, if any.")

(defun caretd--file-bytes ()
  "Return the contents of this buffer's file, undecoded, or nil if unreadable."
  (let ((file buffer-file-name))
    (ignore-error file-error
      (with-temp-buffer
        (set-buffer-multibyte nil)
        (insert-file-contents-literally file)
        (buffer-string)))))

(defun caretd--marked-coding (bytes)
  "Return the coding system that a byte order mark at the start of BYTES names."
  (cond ((string-prefix-p "\357\273\277" bytes) 'utf-8-with-signature)
        ((string-prefix-p "\377\376" bytes) 'utf-16le-with-signature)
        ((string-prefix-p "\376\377" bytes) 'utf-16be-with-signature)))

(defun caretd--unnamed-coding (bytes)
  "Return the coding system of BYTES by the daemon's rule."
  (cond ((caretd--marked-coding bytes))
        ((not (string-match-p "[^\0-\U0010ffff]" (decode-coding-string bytes 'utf-8-unix))) 'utf-8)
        ((and (eq (coding-system-base buffer-file-coding-system) 'iso-latin-1)
              (not (string-match-p "[\200-\237]" bytes)))
         'iso-latin-1)
        (t 'windows-1252)))

(defun caretd--plain-coding (coding)
  "Return CODING without its line ends, and with one name for all UTF-8."
  (let ((base (coding-system-base (or coding 'undecided))))
    (if (memq base '(undecided prefer-utf-8 us-ascii utf-8-auto utf-8-emacs)) 'utf-8 base)))

(defun caretd--same-coding-p (one other)
  "Return non-nil if the coding systems ONE and OTHER write the same bytes."
  (and (eq (caretd--plain-coding one) (caretd--plain-coding other))
       (eq (car (memq (coding-system-eol-type one) '(1 2))) (car (memq (coding-system-eol-type other) '(1 2))))))

(defun caretd--encoding-name ()
  "Return the encoding to name to the daemon for this buffer, or nil for none."
  (let ((own (caretd--plain-coding buffer-file-coding-system)))
    (unless (or (memq own '(utf-8 utf-8-with-signature utf-16 utf-16le-with-signature utf-16be-with-signature))
                (eq own (caretd--unnamed-coding (or (caretd--file-bytes) ""))))
      (symbol-name (or (coding-system-get own :mime-charset)
                       (seq-find (lambda (alias) (string-prefix-p "cp" (symbol-name alias))) (coding-system-aliases own))
                       own)))))

(defun caretd--decode (bytes)
  "Return the text of BYTES as the daemon has it, and their coding system."
  (let* ((base (if caretd--encoding
                   (or (caretd--marked-coding bytes) (coding-system-base buffer-file-coding-system))
                 (caretd--unnamed-coding bytes)))
         (text (decode-coding-string bytes (coding-system-change-eol-conversion base 'unix)))
         (ends (if (string-match "\r\n?\\|\n" text)
                   (pcase (match-string 0 text) ("\n" 'unix) ("\r" 'mac) (_ 'dos))
                 (car (memq (coding-system-eol-type buffer-file-coding-system) '(0 1 2))))))
    (cons (string-replace "\r" "\n" (string-replace "\r\n" "\n" text))
          (coding-system-change-eol-conversion base ends))))

(provide 'caretd-coding)
;;; caretd-coding.el ends here
