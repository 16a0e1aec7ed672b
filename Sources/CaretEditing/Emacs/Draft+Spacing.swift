import CaretText

/// How far `cycleSpacing` has come.
struct SpacingCycle: Sendable {
  /// What the next press does.
  enum Phase { case space, delete, restore }

  var phase = Phase.space
  /// How many spaces stay. With a negative one, line breaks are blanks too.
  let count: Int
  /// Another count begins another cycle.
  let typed: Count?
  /// For each caret, the blanks that were there and how far into them it stood.
  var originals: [(blanks: [UInt8], caret: Int)] = []
}

/// Commands on the blanks around the caret.
extension Draft {
  mutating func deleteBlanks(backwardOnly: Bool) throws(EditingError) {
    try revise { (draft, index) throws(EditingError) in
      let caret = draft.selections[index].active
      let blanks = try draft.blanks(around: caret, of: \.isSpaceOrTab)
      return Revision(backwardOnly ? blanks.lowerBound..<caret : blanks, becomes: [])
    }
  }

  /// Leaves `cycle.count` spaces, then none, then what was there.
  mutating func cycleSpacing(_ cycle: inout SpacingCycle) throws(EditingError) {
    let test: (Unicode.Scalar) -> Bool = cycle.count < 0 ? \.isSpaceTabOrBreak : \.isSpaceOrTab
    let runs = try selections.map { (selection) throws(EditingError) in try blanks(around: selection.active, of: test) }
    if cycle.originals.count != selections.count {
      cycle.phase = .space
      cycle.originals = zip(runs, selections).map { (text.bytes(in: $0), $1.active - $0.lowerBound) }
    }
    let now = cycle
    try revise { _, index in
      switch now.phase {
      case .space: Revision(runs[index], becomes: Array(repeating: .space, count: abs(now.count)))
      case .delete: Revision(runs[index], becomes: [])
      case .restore: Revision(runs[index], becomes: now.originals[index].blanks, caretAt: now.originals[index].caret)
      }
    }
    cycle.phase = now.phase == .space ? .delete : now.phase == .delete ? .restore : .space
  }

  /// Joins each caret's line to the one above or below, or else all the lines of a selection.
  mutating func joinLines(withNext: Bool) throws(EditingError) {
    try revise { (draft, index) throws(EditingError) in
      let (text, selection) = (draft.text, draft.selections[index])
      let line = text.line(at: selection.active)
      if !selection.isEmpty && !withNext {
        return try draft.joining(text.line(at: selection.start)..<text.line(at: selection.end))
          ?? Revision(caret: selection.start)
      }
      let upper = withNext && text.lineStart(line) < text.count ? line : line - 1
      guard upper >= 0 && upper + 1 < text.lineCount else { return Revision(caret: withNext ? text.count : 0) }
      return try draft.joining(upper..<upper + 1) ?? Revision(caret: selection.active)
    }
  }

  /// Takes away the breaks that end `lines`. One space stays, except at an end of the new line or inside a bracket.
  private func joining(_ lines: Range<Int>) throws(EditingError) -> Revision? {
    var gaps: [Range<Int>] = []
    for line in lines {
      let start = try blanks(around: text.lineEnd(line), of: \.isSpaceOrTab).lowerBound
      let end = try blanks(around: text.lineStart(line + 1), of: \.isSpaceOrTab).upperBound
      gaps.append((gaps.last.map { $0.upperBound >= start } == true ? gaps.removeLast().lowerBound : start)..<end)
    }
    var edits = EditList()
    let scanner = Scanner(text)
    for gap in gaps {
      let before = scanner.character(at: gap.lowerBound, .backward) ?? "\n"
      let after = scanner.character(at: gap.upperBound) ?? "\n"
      let isTight = before == "\n" || after == "\n" || Syntax(before) == .open || Syntax(after) == .close
      edits.append(gap, text: isTight ? [] : [.space])
    }
    return gaps.first.map { Revision(edits, caret: $0.lowerBound) }
  }

  private func blanks(around offset: Int, of test: (Unicode.Scalar) -> Bool) throws(EditingError) -> Range<Int> {
    try scanning { $0.run(around: offset, of: test) }
  }
}
