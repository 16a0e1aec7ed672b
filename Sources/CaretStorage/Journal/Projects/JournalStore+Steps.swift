import CaretRebase
import CaretSystem

/// Steps as entries of a file's history.
extension JournalStore {
  /// The sources of its turns, such as "codex or gemini-cli".
  package func source(of step: Step) throws -> String {
    let sources = try Set(step.turns.compactMap { try turn($0)?.source })
    return sources.isEmpty ? "editor" : sources.sorted().joined(separator: " or ")
  }

  /// Nil unless the journal has that version, and it is text.
  package func text(of version: FileVersion?, at path: FilePath) throws -> TextFile? {
    guard let version, version.kind == .file, version.hasContent, let bytes = try content(version.content) else {
      return nil
    }
    let charset = try namedCharset(of: path)
    return try? TextFile(decoding: bytes, as: Decoding(named: charset))
  }

  /// A missing file counts as an empty text. Nil if a side is no text.
  package func change(by step: Step) throws -> TextChange? {
    let side = { (version: FileVersion?) in try version == nil ? [] : self.text(of: version, at: step.path)?.text }
    guard let before = try side(step.before), let after = try side(step.after) else { return nil }
    return TextChange(from: Rope(before), to: after)
  }

  /// The step with that id, if it is no change from one text to another. For a document's entry that fills an empty text,
  /// the step that created the file with that text.
  package func wholeFileStep(_ id: Int, of path: FilePath) throws -> Step? {
    if let step = try step(id, of: path) {
      return try text(of: step.before, at: path) == nil || text(of: step.after, at: path) == nil ? step : nil
    }
    guard let change = try? change(id, of: path), change.before.isEmpty else { return nil }
    return try steps(where: "path = ? AND before_mode IS NULL ORDER BY id DESC", [.path(path)]).first {
      try text(of: $0.after, at: path).map { change.after.equals($0.text) } == true
    }
  }

  /// Those that no open document has recorded.
  func entries(ofStepsWhere condition: String, _ values: [Database.Value]) throws -> [JournalEntry] {
    try steps(where: "NOT has_entry AND \(condition)", values).map { step in
      JournalEntry(
        id: step.id, path: step.path,
        origin: JournalEntry.Origin(.disk, source: try source(of: step), author: nil, time: step.time),
        added: step.added,
        removed: step.removed)
    }
  }
}
