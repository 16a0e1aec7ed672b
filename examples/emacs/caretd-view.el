;;; caretd-view.el --- Cursors, marks and scrolling for caretd  -*- lexical-binding: t -*-

;;; Commentary:

;; Each window on a buffer is a view with one selection.  One more view holds
;; the buffer's markers and folds.  Emacs keeps markers in place under small
;; edits, but only the daemon knows where text went when it moved, so after a
;; change everything is put where the daemon last said that it is.

;;; Code:

(require 'caretd-document)

(defconst caretd--anchor-limit 2000
  "Markers and folds of a buffer beyond this many follow only Emacs's own rules.")

(cl-defstruct (caretd--view (:constructor caretd--make-view (name)) (:copier nil))
  "A window on a buffer, or the buffer's marks."
  name
  (reported nil :documentation "The version and the places that the daemon knows of.")
  (told nil :documentation "The daemon's last word on the selections and marks.")
  (viewport nil :documentation "The viewport last reported.")
  (profile nil :documentation "The profile last configured.")
  (anchors nil :documentation "The markers and overlays that the marks stand for, in order.")
  (destination nil :documentation "The file that the text around its point has moved to.")
  (moved nil :documentation "Whether this batch has moved it.")
  (row nil :documentation "The row of the window on which point was before this batch.")
  (padding nil :documentation "That of the batch's last reveal, which supersedes the others."))

(defvar caretd--view-count 0 "Numbers the views' names.")
(defvar caretd--ignore-region nil "Non-nil if a view's selection is just point.")

(defun caretd--view (doc window)
  "Return the view of DOC in WINDOW; with nil, the view for markers and folds."
  (with-memoization (alist-get window (caretd--doc-views doc))
    (caretd--make-view (if window (format "window %d" (cl-incf caretd--view-count)) "main"))))

(defun caretd--view-named (doc name)
  "Return the view of DOC that is called NAME, if any."
  (cl-find name (mapcar #'cdr (caretd--doc-views doc)) :key #'caretd--view-name :test #'equal))

(defun caretd--region-window-p (window)
  "Return non-nil if the region is the selection of WINDOW."
  (and (not caretd--ignore-region) (eq window (selected-window)) (eq (window-buffer window) (current-buffer))
       (region-active-p)))

(defun caretd--sharing-buffers ()
  "Return the current buffer and its indirect ones."
  (cons (current-buffer) (seq-filter (lambda (other) (eq (buffer-base-buffer other) (current-buffer))) (buffer-list))))

(defun caretd--windows ()
  "Return the windows that show the text of the current buffer."
  (mapcan (lambda (buffer) (get-buffer-window-list buffer nil t)) (caretd--sharing-buffers)))

;;;; Reporting

(defun caretd--ask-view (doc view method &rest params)
  "Send METHOD with PARAMS about VIEW of DOC, and keep the answer."
  (caretd--request method (apply #'caretd--params doc :view (caretd--view-name view) params)
                   (lambda (result _failure) (setf (caretd--view-told view) result))))

(defun caretd--selection (doc window)
  "Return the version of DOC, and the anchor and active end in WINDOW."
  (list (caretd--doc-version doc)
        (if (caretd--region-window-p window) (mark) (window-point window))
        (window-point window)))

(defun caretd--report-selections (doc)
  "Report what has changed of the windows on DOC and their selections."
  (with-current-buffer (caretd--doc-buffer doc)
    (let ((windows (caretd--windows)))
      (pcase-dolist (`(,window . ,view) (caretd--doc-views doc))
        (when (and window (not (memq window windows)))
          (setf (caretd--doc-views doc) (assq-delete-all window (copy-sequence (caretd--doc-views doc))))
          (caretd--request "caret/closeView" (caretd--params doc :view (caretd--view-name view)))))
      (dolist (window windows)
        (let ((view (caretd--view doc window))
              (now (caretd--selection doc window)))
          (unless (equal now (caretd--view-reported view))
            (setf (caretd--view-reported view) now)
            (caretd--ask-view doc view "caret/setSelections" :reveal :false
                              :selections (vector (list :anchor (caretd--position (nth 1 now))
                                                        :active (caretd--position (nth 2 now)))))))))))

(defun caretd--report-viewports (doc)
  "Report, in lines, what has changed of the size and top of each window on DOC."
  (with-current-buffer (caretd--doc-buffer doc)
    (dolist (window (get-buffer-window-list nil nil t))
      (let ((view (caretd--view doc window))
            (now (list :frame (list :x 0 :y 0 :width (window-body-width window) :height (window-body-height window))
                       ;; Folds, images and wrapping make the rows Emacs's own business.
                       :lineHeight :null
                       :scrollTop (plist-get (caretd--position (window-start window)) :line))))
        (unless (equal now (caretd--view-viewport view))
          (setf (caretd--view-viewport view) now)
          (caretd--request "caret/setViewport" (apply #'caretd--params doc :view (caretd--view-name view) now)))))))

(defun caretd--anchors ()
  "Return the markers and overlays that should stay on their text.
The symbol `point' stands for the point of a buffer that is not selected,
and a buffer for the part that it is narrowed to."
  (let ((selected (eq (window-buffer) (current-buffer))))
    (take caretd--anchor-limit
          (append
           (seq-filter (lambda (buffer) (with-current-buffer buffer (buffer-narrowed-p))) (caretd--sharing-buffers))
           (and (not selected) '(point))
           (seq-filter
            (lambda (marker) (and (markerp marker) (eq (marker-buffer marker) (current-buffer))))
            (append (and (not (and selected (caretd--region-window-p (selected-window)))) (list (mark-marker)))
                    mark-ring global-mark-ring (mapcar #'cdr register-alist)
                    (mapcan (lambda (window)
                              (copy-sequence (cdr (assq (current-buffer) (window-prev-buffers window)))))
                            (window-list-1 nil nil t))))
           (seq-filter (lambda (overlay) (overlay-get overlay 'invisible))
                       (without-restriction (overlays-in (point-min) (point-max))))))))

(defun caretd--anchor-spans (doc anchors)
  "Return the version of DOC, followed by the start and end of each of ANCHORS."
  (cons (caretd--doc-version doc)
        (mapcar (lambda (anchor)
                  (cond ((overlayp anchor) (cons (overlay-start anchor) (overlay-end anchor)))
                        ((markerp anchor) (cons (marker-position anchor) (marker-position anchor)))
                        ((buffer-live-p anchor) (with-current-buffer anchor (cons (point-min) (point-max))))
                        (t (cons (point) (point)))))
                anchors)))

(defun caretd--mark-name (index)
  "Return the name, as a keyword, of the mark for the anchor at INDEX."
  (intern (format ":%d" index)))

(defun caretd--report-marks (doc)
  "Report the markers and folds of DOC, if any has changed."
  (with-current-buffer (caretd--doc-buffer doc)
    (let* ((view (caretd--view doc nil))
           (anchors (caretd--anchors))
           (now (caretd--anchor-spans doc anchors))
           (old (caretd--view-anchors view)))
      (unless (or (not (or anchors old)) (and (equal now (caretd--view-reported view)) (cl-every #'eq anchors old)))
        (setf (caretd--view-reported view) now
              (caretd--view-anchors view) anchors)
        (caretd--ask-view
         doc view "caret/setMarks"
         :marks (cl-loop with spans = (cdr now)
                         for index below (max (length anchors) (length old))
                         for span = (pop spans)
                         collect (caretd--mark-name index)
                         collect (if span
                                     (list :start (caretd--position (car span)) :end (caretd--position (cdr span)))
                                   :null)))))))

;;;; Following

(defun caretd--hold-views (doc)
  "Note, before a change of DOC, the row of point in each window."
  (pcase-dolist (`(,window . ,view) (caretd--doc-views doc))
    (unless (caretd--view-moved view)
      (setf (caretd--view-moved view) t
            (caretd--view-row view) (and window (not (caretd--shows-all-p window)) (caretd--row window))))))

(defun caretd--shows-all-p (window)
  "Return non-nil if all of the buffer fits in WINDOW, which then need not scroll."
  (save-excursion
    (goto-char (window-start window))
    (and (bobp) (< (vertical-motion (window-body-height window) window) (window-body-height window)))))

(defun caretd--row (window)
  "Return the row of point in WINDOW, or nil if it is out of sight."
  (let ((place (window-point window)))
    (save-excursion
      (goto-char (window-start window))
      (and (<= (point) place)
           (cl-loop for row below (window-body-height window)
                    when (or (zerop (vertical-motion 1 window)) (> (point) place)
                             (and (eobp) (not (bolp))))
                    return row)))))

(defun caretd--show-on-row (window row)
  "Scroll WINDOW so that its point is on ROW, or as near as can be."
  (let ((place (window-point window)))
    (save-excursion
      (goto-char place)
      (vertical-motion (- row) window)
      (set-window-start window (point) t))))

(defun caretd--reveal (window padding)
  "Scroll WINDOW just enough to show its point with PADDING around it."
  (let* ((last (1- (window-body-height window)))
         (above (min (plist-get padding :linesAbove) (/ last 2)))
         (below (min (plist-get padding :linesBelow) (/ last 2)))
         (row (or (caretd--row window) (if (< (window-point window) (window-start window)) -1 (1+ last)))))
    (unless (<= above row (- last below))
      (caretd--show-on-row window (max above (min row (- last below)))))))

(defun caretd--place-selection (window told)
  "Give WINDOW the primary selection in TOLD."
  (let ((selection (aref (plist-get told :selections) (plist-get told :primary))))
    (pcase-let ((`(,anchor ,active)
                 (caretd--places (list (plist-get selection :anchor) (plist-get selection :active)))))
      (cond ((caretd--region-window-p window)
             (set-marker (mark-marker) anchor)
             (when (and caretd--commanding (= anchor active)) (deactivate-mark)))
            ((and (/= anchor active) (not caretd--ignore-region) (eq window (selected-window))
                  (eq (window-buffer window) (current-buffer)))
             (push-mark anchor t t)))
      (set-window-point window active))))

(defun caretd--place-anchors (anchors told)
  "Move each of ANCHORS to its mark in TOLD."
  (cl-loop for anchor in anchors
           for (start . end) in (caretd--spans (cl-loop for index below (length anchors) collect
                                                        (plist-get (plist-get told :marks) (caretd--mark-name index))))
           ;; An overlay that evaporated when its text was taken out comes back with it.
           do (cond ((overlayp anchor) (move-overlay anchor start end (current-buffer)))
                    ((markerp anchor) (set-marker anchor start))
                    ((buffer-live-p anchor) (with-current-buffer anchor (widen) (narrow-to-region start end)))
                    ((eq anchor 'point) (goto-char start)))))

(defun caretd--settle-views (doc)
  "Put the views of DOC where the batch that has just ended left them."
  (with-current-buffer (caretd--doc-buffer doc)
    ;; Folds come first, since they decide the rows.
    (pcase-dolist (`(,window . ,view) (sort (caretd--doc-views doc) :key (lambda (entry) (if (car entry) 1 0))))
      (let ((told (caretd--view-told view)))
        (when (and (caretd--view-moved view) (caretd--current-p doc told))
          (cond (window
                 (caretd--place-selection window told)
                 (setf (caretd--view-reported view) (caretd--selection doc window)))
                ((caretd--view-anchors view)
                 (caretd--place-anchors (caretd--view-anchors view) told)
                 (setf (caretd--view-reported view) (caretd--anchor-spans doc (caretd--view-anchors view)))))))
      (when (caretd--view-row view) (caretd--show-on-row window (caretd--view-row view)))
      (when (and window (caretd--view-padding view)) (caretd--reveal window (caretd--view-padding view)))
      (setf (caretd--view-moved view) nil (caretd--view-row view) nil (caretd--view-padding view) nil))))

(provide 'caretd-view)
;;; caretd-view.el ends here
