import CaretRebase

/// What was typed and saved a short while ago. A tool that read the file before that takes it back unawares.
struct SavedTyping: Sendable {
  /// In milliseconds.
  static let longestAge = 10 * 60 * 1000
  /// Typing is followed through no more replacements than this.
  private static let mostReplacements = 32

  /// From the first such typing to the present.
  private let commits: ArraySlice<Commit>
  private let savedThrough: Int

  /// Nil if there is none.
  init?(in history: History, savedThrough: Int, now: () -> Int) {
    guard savedThrough > 0 else { return nil }
    let earliest = now() - Self.longestAge
    var commits = history.commits[history.commits.partitionPoint { $0.time >= earliest }...]
    guard let oldest = commits.first, oldest.revision <= savedThrough else { return nil }
    let replacements = commits.indices.filter { !commits[$0].cause.isTyped }
    if let tooOld = replacements.dropLast(Self.mostReplacements).last { commits = commits[(tooOld + 1)...] }
    self.commits = commits.drop { !$0.cause.isTyped }
    self.savedThrough = savedThrough
    guard let first = self.commits.first, first.revision <= savedThrough else { return nil }
  }

  /// The edits that take it out of the present `text`.
  func undoing(in text: Rope) -> EditList {
    commits.undoing(endingIn: text) { $0.cause.isTyped && $0.revision <= savedThrough }
  }
}

extension Passage {
  /// Whether its new text is nearer to the one from before the typing than to the one with it.
  ///
  /// - Parameter typed: the edits that take the typing out of the text before `change`.
  func takesBack(_ typed: EditList, in change: TextChange) -> Bool {
    let first = typed.partitionPoint { $0.range.upperBound >= lines.lowerBound }
    let inside = typed[first...].prefix { $0.range.lowerBound <= lines.upperBound }.map { edit in
      let range = edit.range.clamped(to: lines)
      return Edit(range, text: range.isEmpty && !edit.range.isEmpty ? [] : edit.text)
    }
    guard !inside.isEmpty else { return false }
    let new = Rope(change.after.bytes(in: newLines)[...])
    let distance = { (edits: [Edit]) in
      TextChange(from: new, to: change.before.bytes(in: lines, applying: edits)).edits.size
    }
    return distance(inside) < distance([])
  }
}

extension Cause {
  fileprivate var isTyped: Bool { self == .typing || self == .command }
}
