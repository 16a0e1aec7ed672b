;;; caretd-text.el --- Buffers and files as caretd sees them  -*- lexical-binding: t -*-

;;; Commentary:

;; Positions, which count lines and code points from 0 and ignore narrowing;
;; and which buffers the daemon can be trusted with.

;;; Code:

(require 'caretd-coding)
(require 'caretd-rpc)
(require 'url-util)

(defcustom caretd-size-limit (* 64 1024 1024)
  "Buffers of more bytes than this are left to Emacs.
An opening holds the text twice, and a message at most 256 MiB."
  :type 'natnum
  :group 'caretd)

(defconst caretd--foreign-character "[^\0-\ud7ff\ue000-\U0010ffff]" "Matches what is not Unicode.")

(defun caretd--uri (file)
  "Return the URI of FILE."
  (concat "file://" (url-hexify-string (encode-coding-string file (or file-name-coding-system 'utf-8))
                                       (cons ?/ url-unreserved-chars))))

(defun caretd--file (uri)
  "Return the name of the file at URI."
  (decode-coding-string (url-unhex-string (encode-coding-string (string-remove-prefix "file://" uri) 'utf-8) t)
                        (or file-name-coding-system 'utf-8)))

(defun caretd--text ()
  "Return the whole text of the buffer."
  (without-restriction (buffer-substring-no-properties (point-min) (point-max))))

(defvar-local caretd--landmark '(nil 1 0)
  "The modification tick, start and number of a line from which to count others.")

(defun caretd--position (place)
  "Return the protocol's position for the buffer position PLACE."
  (without-restriction
    (save-excursion
      (goto-char place)
      (forward-line 0)
      (pcase-let* ((`(,_ ,start ,line) (if (eql (car caretd--landmark) (buffer-chars-modified-tick))
                                           caretd--landmark
                                         '(nil 1 0)))
                   (distance (with-restriction start (point) (1- (line-number-at-pos (point-max))))))
        (setq line (if (< (point) start) (- line distance) (+ line distance))
              caretd--landmark (list (buffer-chars-modified-tick) (point) line))
        (list :line line :character (- place (point)))))))

(defun caretd--keep-landmark (tick start)
  "Keep a landmark that held at TICK, if the change since, at START, is later."
  (when (and (eql (car caretd--landmark) tick) (<= (nth 1 caretd--landmark) start))
    (setq caretd--landmark (cons (buffer-chars-modified-tick) (cdr caretd--landmark)))))

(defun caretd--position-after (start text)
  "Return the position at which TEXT ends if it begins at the position START."
  (let ((lines (split-string text "\n")))
    (list :line (+ (plist-get start :line) (1- (length lines)))
          :character (+ (if (cdr lines) 0 (plist-get start :character)) (length (car (last lines)))))))

(defun caretd--places (positions)
  "Return the buffer positions for the list POSITIONS, in one sweep if they ascend."
  (without-restriction
    (save-excursion
      (goto-char (point-min))
      (let ((line 0) (last-line (1- (line-number-at-pos (point-max)))))
        (mapcar (lambda (position)
                  (let ((wanted (min (plist-get position :line) last-line)))
                    (forward-line (- wanted line))
                    (setq line wanted)
                    (min (+ (point) (plist-get position :character)) (pos-eol))))
                positions)))))

(defun caretd--spans (ranges)
  "Return a cons of two buffer positions for each of the list RANGES."
  (cl-loop for (start end) on (caretd--places (cl-loop for range in ranges
                                                       collect (plist-get range :start)
                                                       collect (plist-get range :end)))
           by #'cddr collect (cons start end)))

(defun caretd--text-obstacle (text)
  "Return why the daemon cannot follow this buffer with TEXT in it, or nil."
  (cond ((> (position-bytes (without-restriction (point-max))) (1+ caretd-size-limit))
         "it is larger than `caretd-size-limit'")
        ((string-match-p caretd--foreign-character text)
         "it holds a raw byte")))

(defun caretd--obstacle ()
  "Return why this buffer is left to Emacs, or nil."
  (cond ((not buffer-file-name) "it visits no file")
        ((or (file-remote-p buffer-file-name)
             (find-file-name-handler buffer-file-name 'insert-file-contents))
         "its file is remote, compressed or encrypted")
        ((or buffer-file-format write-contents-functions (not enable-multibyte-characters)
             (eq (get major-mode 'mode-class) 'special) (derived-mode-p 'image-mode))
         "it does not show its file as plain text")
        ((eq (coding-system-type (or buffer-file-coding-system 'undecided)) 'raw-text)
         (format "the daemon does not read %s" buffer-file-coding-system))
        ((caretd--text-obstacle (if (> (buffer-size) caretd-size-limit) "" (caretd--text))))))

(defun caretd--modtime ()
  "Return the file's modification time, as `visited-file-modtime' would."
  (or (file-attribute-modification-time (file-attributes (file-truename buffer-file-name))) -1))

(defun caretd--check (&optional thorough)
  "Return that by which the daemon sees whether it has this buffer's text.
It is quick to make, unless THOROUGH."
  `( :length ,(buffer-size)
     ,@(and thorough (list :sha256 (secure-hash 'sha256 (encode-coding-string (caretd--text) 'utf-8-unix))))))

(provide 'caretd-text)
;;; caretd-text.el ends here
