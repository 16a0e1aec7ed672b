;;; caretd-turns.el --- A project's turns, and who wrote a line  -*- lexical-binding: t -*-

;;; Commentary:

;; The daemon words the rows, and finds the hunk or file that a line of a
;; turn's diff is in.

;;; Code:

(require 'caretd-document)
(require 'diff-mode)

(defconst caretd--undo-seconds 60
  "How long to wait for a turn to be taken back, which writes all of its files.")

(defvar-local caretd--project nil "The URI of the project whose turns this buffer lists.")
(defvar-local caretd--turn nil "The turn that this buffer shows, as `caret/showTurn' gave it.")

;;;; The diff of one

(defun caretd--ask-of-turn (method scope)
  "Return the result of METHOD for the SCOPE at point, or with nil the whole turn."
  (pcase-let ((`(,result . ,failure)
               (caretd--await method
                              `( :uri ,(plist-get caretd--turn :root) :turn ,(plist-get caretd--turn :id)
                                 ,@(and scope (list :scope scope :line (1- (line-number-at-pos nil t))
                                                    :revision (plist-get caretd--turn :revision))))
                              caretd--undo-seconds)))
    (if failure (user-error "%s" (plist-get failure :message)) result)))

(defun caretd-turn-keep (&optional scope)
  "Keep all of this turn, or the SCOPE at point: \"hunk\" or \"file\"."
  (interactive nil caretd-turn-mode)
  (message "Hunks kept: %d" (plist-get (caretd--ask-of-turn "caret/keepTurn" scope) :resolved)))

(defun caretd-turn-keep-hunk ()
  "Keep the hunk at point."
  (interactive nil caretd-turn-mode)
  (caretd-turn-keep "hunk"))

(defun caretd-turn-keep-file ()
  "Keep what this turn did to the file at point."
  (interactive nil caretd-turn-mode)
  (caretd-turn-keep "file"))

(defun caretd-turn-take-back (&optional scope)
  "Take back all of this turn, or the SCOPE at point: \"hunk\" or \"file\"."
  (interactive nil caretd-turn-mode)
  (let ((result (caretd--ask-of-turn "caret/undoTurn" scope)))
    (when-let* ((rows (cl-loop for file across (plist-get result :files)
                               when (plist-get file :problem) collect (plist-get file :row))))
      (with-help-window "*caretd not taken back*"
        (insert (string-join (cons (plist-get result :summary) rows) "\n"))))
    (message "%s" (plist-get result :summary))))

(defun caretd-turn-take-back-hunk ()
  "Take back the hunk at point."
  (interactive nil caretd-turn-mode)
  (caretd-turn-take-back "hunk"))

(defun caretd-turn-take-back-file ()
  "Take back what this turn did to the file at point."
  (interactive nil caretd-turn-mode)
  (caretd-turn-take-back "file"))

(defvar-keymap caretd-turn-mode-map
  "d h" #'caretd-turn-keep-hunk
  "d f" #'caretd-turn-keep-file
  "d a" #'caretd-turn-keep
  "t h" #'caretd-turn-take-back-hunk
  "t f" #'caretd-turn-take-back-file
  "t a" #'caretd-turn-take-back)

(define-derived-mode caretd-turn-mode diff-mode "Turn"
  "Major mode for the diff of one turn across files."
  :interactive nil
  (setq header-line-format "d h, d f, d a: keep this hunk, this file, all   t h, t f, t a: take it back"))

;;;; The list

(defun caretd--turn-rows ()
  "Return each turn of `caretd--project', for `tabulated-list-entries'."
  (mapcar (lambda (turn) (list (plist-get turn :id) (vector (plist-get turn :row))))
          (plist-get (caretd--ask-daemon "caret/turns" (list :uri caretd--project)) :turns)))

(defun caretd-turns-diff ()
  "Show the turn on this line as one diff."
  (interactive nil caretd-turns-mode)
  (let* ((id (or (tabulated-list-get-id) (user-error "No turn on this line")))
         (turn (caretd--ask-daemon "caret/showTurn" (list :uri caretd--project :turn id))))
    (pop-to-buffer-same-window (get-buffer-create "*caretd turn*"))
    (let ((inhibit-read-only t))
      (erase-buffer)
      (save-excursion (insert (plist-get turn :patch))))
    (setq buffer-read-only t
          default-directory (file-name-as-directory (caretd--file (plist-get turn :root))))
    (caretd-turn-mode)
    (setq caretd--turn turn)))

(defvar-keymap caretd-turns-mode-map "RET" #'caretd-turns-diff)

(define-derived-mode caretd-turns-mode tabulated-list-mode "Turns"
  "Major mode for the list of a project's turns."
  :interactive nil
  (setq tabulated-list-format [("Turn" 0 nil)]
        tabulated-list-entries #'caretd--turn-rows)
  (tabulated-list-init-header))

;;;###autoload
(defun caretd-turns ()
  "List each turn of this buffer's project, newest first."
  (interactive)
  (let ((project (caretd--uri (or buffer-file-name (expand-file-name default-directory)))))
    (with-current-buffer (get-buffer-create "*caretd turns*")
      (caretd-turns-mode)
      (setq caretd--project project)
      (tabulated-list-print)
      (pop-to-buffer (current-buffer))
      (message (if (zerop (buffer-size)) "This project has no turns yet" "RET shows a turn's diff")))))

;;;###autoload
(defun caretd-blame ()
  "Say who wrote this line."
  (interactive)
  (let ((lines (plist-get (caretd--ask "caret/blame" :line (1- (line-number-at-pos nil t))) :lines)))
    (message "%s" (if (seq-empty-p lines) "Nobody has written this line" (plist-get (aref lines 0) :row)))))

(provide 'caretd-turns)
;;; caretd-turns.el ends here
