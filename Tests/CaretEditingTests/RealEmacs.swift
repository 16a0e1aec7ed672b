import CaretText
import Foundation
import TestSupport
import Testing

/// Plays keyboard macros in GNU Emacs 30's text-mode. `EMACS` names the program.
enum RealEmacs {
  static let path = ProcessInfo.processInfo.environment["EMACS"]

  /// An error would end a macro, so each is caught where the command loop would catch it for a person.
  private static let player = """
    (progn
      (require 'dabbrev)
      (transient-mark-mode 1)
      (setq line-move-visual nil inhibit-message t ring-bell-function #'ignore
            dabbrev-check-other-buffers nil dabbrev-check-all-buffers nil)
      (add-hook 'isearch-mode-hook (lambda () (setq isearch--yank-prev-point nil)))
      (advice-add 'ding :override #'ignore)
      (advice-add 'command-execute :around
                  (lambda (run &rest arguments)
                    (condition-case nil (apply run arguments)
                      (error (setq deactivate-mark nil))
                      (quit nil))))
      (add-hook 'post-command-hook
                (lambda () (when (and (eq (car-safe transient-mark-mode) 'only) (eq (mark t) (point)))
                             (deactivate-mark))))
      (let ((cases (with-temp-buffer
                     (let ((coding-system-for-read 'utf-8-unix)) (insert-file-contents (getenv "CASES")))
                     (json-parse-buffer :array-type 'list)))
            (answers nil))
        (pcase-dolist (`(,text ,caret ,keys) cases)
          (switch-to-buffer (generate-new-buffer "case"))
          (text-mode)
          (insert text)
          (goto-char (byte-to-position (1+ caret)))
          (setq kill-ring (list "old") kill-ring-yank-pointer kill-ring search-ring nil regexp-search-ring nil
                last-command nil this-command nil buffer-undo-list nil fill-column 24)
          (dabbrev--reset-global-variables)
          (execute-kbd-macro (vconcat (kbd keys)))
          (push (vector (buffer-string) (1- (position-bytes (if (region-active-p) (mark) (point))))
                        (1- (position-bytes (point))))
                answers)
          (when isearch-mode (isearch-done))
          (kill-buffer))
        (let ((coding-system-for-write 'utf-8-unix))
          (with-temp-file (getenv "CASES") (json-insert (vconcat (nreverse answers)))))))
    """

  /// The picture that each macro leaves, with a fill column of 24 and "old" in the kill ring. Keys are written as Emacs writes them.
  static func play(_ macros: [(before: String, keys: String)]) throws -> [String] {
    let file = FileManager.default.temporaryDirectory.appending(path: "caretd-macros-\(UUID()).json")
    defer { try? FileManager.default.removeItem(at: file) }
    let cases = macros.map { [Picture($0.before).text, Picture($0.before).selections[0].active, $0.keys] as [Any] }
    try JSONSerialization.data(withJSONObject: cases).write(to: file)
    let emacs = Process()
    emacs.executableURL = URL(filePath: "/usr/bin/env")
    emacs.arguments = ["CASES=\(file.path)", try #require(path), "--batch", "-Q", "--eval", player]
    emacs.standardInput = FileHandle.nullDevice
    try emacs.run()
    emacs.waitUntilExit()
    try #require(emacs.terminationStatus == 0)
    return try #require(JSONSerialization.jsonObject(with: Data(contentsOf: file)) as? [[Any]]).map { answer in
      let selection = try Selection(anchor: #require(answer[1] as? Int), active: #require(answer[2] as? Int))
      return Picture(Rope(try #require(answer[0] as? String)), [selection]).drawing
    }
  }
}
