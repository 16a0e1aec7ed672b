import CaretRebase

extension Backlog {
  /// A change that was sent, or that is yet to be offered.
  struct Step: Sendable {
    var edits: EditList
    /// Kept only if text moved, which the edits cannot say.
    var map: PositionMap?
    var cause: Cause
    /// What the file held, if the change came from disk or was saved.
    var diskTexts: [Rope] = []
    var after: Rope?

    var footprint: Int { edits.footprint + (map?.footprint ?? 0) + (after?.count ?? 0) }
  }
}

extension [Backlog.Step] {
  /// How many changes on disk an editor may be behind for its reload to be recognised.
  static let diskTextLimit = 4

  /// The last may be far longer than the others, and is read only once.
  var edits: EditList { EditList.composing(dropLast().map(\.edits)[...]).composed(with: last?.edits ?? EditList()) }

  /// Whether all came as whole texts, and none from a person's keys.
  var areRewrites: Bool { allSatisfy { if case .replacement = $0.cause { true } else { $0.cause == .disk } } }

  /// One step that does what these do, but for their moves. It is from disk only if all of them are.
  var joined: Element? {
    (last { $0.cause != .disk } ?? last).map {
      Element(edits: edits, cause: $0.cause, diskTexts: flatMap(\.diskTexts).suffix(Self.diskTextLimit))
    }
  }

  /// What they do to `text`, if text moved in them. Edits alone would leave a keystroke where that text used to be.
  func movingChange(of text: Rope) -> TextChange? {
    guard contains(where: { $0.map != nil }) else { return nil }
    var change = TextChange(EditList(), in: text)
    var plain: [EditList] = []
    for step in self {
      guard let map = step.map else {
        plain.append(step.edits)
        continue
      }
      if !plain.isEmpty { change = change.composed(with: TextChange(.composing(plain[...]), in: change.after)) }
      change = change.composed(with: TextChange(step.edits, map: map, in: change.after))
      plain = []
    }
    return plain.isEmpty ? change : change.composed(with: TextChange(.composing(plain[...]), in: change.after))
  }
}

extension EditList {
  /// Whether they touch a line that `change`, of the same text, touches.
  func meetsLines(of change: TextChange) -> Bool {
    change.edits.contains { edit in
      let lines = change.before.lineRange(at: edit.range.lowerBound).hull(
        change.before.lineRange(at: edit.range.upperBound))
      let next = partitionPoint { $0.range.upperBound >= lines.lowerBound }
      return next < count && self[next].range.lowerBound <= lines.upperBound
    }
  }
}
