;;; caretd-show.el --- Show the lines that an agent points at  -*- lexical-binding: t -*-

;;; Commentary:

;; Emacs keeps point in sight, so lines that are far from it are shown in
;; another window, and the user's point stays where it is.

;;; Code:

(require 'caretd-view)

(defun caretd--line-start (position lines)
  "Return the start of the screen line that lies LINES below POSITION."
  (save-excursion
    (goto-char position)
    (vertical-motion lines)
    (point)))

(defun caretd--scroll-to-show (window start end padding)
  "Scroll WINDOW to show START to END with PADDING, if its point stays in sight.
Return non-nil if it does."
  (with-selected-window window
    (let* ((height (window-body-height))
           (highest (caretd--line-start (caretd--line-start end (plist-get padding :linesBelow)) (- 1 height)))
           (top (min (max (window-start) highest) (caretd--line-start start (- (plist-get padding :linesAbove))))))
      (when (<= top (point) (caretd--line-start top (1- height)))
        (set-window-start window top t)))))

(defun caretd--show-range (params)
  "Show in some window the range of the current buffer that PARAMS name."
  (pcase-let* ((range (plist-get params :range))
               (padding (plist-get params :padding))
               (`(,start ,end) (caretd--places (list (plist-get range :start) (plist-get range :end))))
               (windows (get-buffer-window-list nil 'no-minibuffer)))
    (unless (cl-some (lambda (window) (caretd--scroll-to-show window start end padding)) windows)
      (when-let* ((window (or (cl-find-if (lambda (window) (window-parameter window 'caretd-show))
                                          (remq (selected-window) windows))
                              (display-buffer-below-selected (current-buffer) nil))))
        (set-window-parameter window 'caretd-show t)
        (set-window-point window start)
        (set-window-start window (caretd--line-start start (- (plist-get padding :linesAbove))) t)))))

(provide 'caretd-show)
;;; caretd-show.el ends here
