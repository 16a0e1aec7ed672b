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
  /// The revisions that were saved in the course of that typing, latest first.
  private let earlierSaves: [Int]

  /// Nil if there is none.
  init?(in history: History, savedThrough: Int, saves: [Int], now: () -> Int) {
    guard savedThrough > 0 else { return nil }
    let earliest = now() - Self.longestAge
    var commits = history.commits[history.commits.partitionPoint { $0.time >= earliest }...]
    guard let oldest = commits.first, oldest.revision <= savedThrough else { return nil }
    let replacements = commits.indices.filter { !commits[$0].cause.isTyped }
    if let tooOld = replacements.dropLast(Self.mostReplacements).last { commits = commits[(tooOld + 1)...] }
    self.commits = commits.drop { !$0.cause.isTyped }
    self.savedThrough = savedThrough
    guard let first = self.commits.first, first.revision <= savedThrough else { return nil }
    earlierSaves = saves.reversed().filter { (first.revision..<savedThrough).contains($0) }
  }

  /// The ways in which a change to the present `text` may take typing back in those `passages`: as the edits that take
  /// out all of it, and those that take out what came after an earlier save.
  func undoings(in text: Rope, touching passages: [Passage]) -> [EditList] {
    let undoing = { (seen: Int) in
      commits.undoing(endingIn: text) { $0.cause.isTyped && $0.revision > seen && $0.revision <= savedThrough }
    }
    let all = undoing(0)
    guard passages.contains(where: { !$0.part(of: all).isEmpty }) else { return [] }
    // One save back, two, four and so on. Whichever the writer saw, it has left out most of what followed one of these.
    let counts = sequence(first: 1) { 2 * $0 }.prefix { $0 <= earlierSaves.count }
    return [all] + counts.map { undoing(earlierSaves[$0 - 1]) }
  }
}

extension Passage {
  /// Whether its new text is nearer to the one from before the typing than to the one with it.
  ///
  /// - Parameter typed: the edits that take the typing out of the text before `change`.
  func takesBack(_ typed: EditList, in change: TextChange) -> Bool {
    let inside = part(of: typed)
    guard !inside.isEmpty else { return false }
    let new = Rope(change.after.bytes(in: newLines)[...])
    let distance = { (edits: [Edit]) in
      TextChange(from: new, to: change.before.bytes(in: lines, applying: edits)).edits.size
    }
    return distance(inside) < distance([])
  }

  fileprivate func part(of edits: EditList) -> [Edit] {
    let first = edits.partitionPoint { $0.range.upperBound >= lines.lowerBound }
    return edits[first...].prefix { $0.range.lowerBound <= lines.upperBound }.map { edit in
      let range = edit.range.clamped(to: lines)
      return Edit(range, text: range.isEmpty && !edit.range.isEmpty ? [] : edit.text)
    }
  }
}

extension Cause {
  fileprivate var isTyped: Bool { self == .typing || self == .command }
}
