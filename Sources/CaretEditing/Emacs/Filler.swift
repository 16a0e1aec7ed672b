import CaretLayout
import CaretText

/// Breaks paragraphs into lines of at most `column` columns. It edits only the gaps between words, and line prefixes.
struct Filler {
  /// What lies between two words.
  private struct Gap {
    var range: Range<Int>
    /// How many spaces it has within a line.
    var width: Int
    var mayBreak: Bool
    /// Of the word before it.
    var columns: Int
  }

  private let draft: Draft
  private let scanner: Scanner
  private let column: Int
  private let lineBreak: [UInt8]
  private let oldCaret: Int
  private(set) var revision: Revision

  init(_ draft: Draft, scanner: Scanner, column: Int, caret: Int) {
    self.draft = draft
    self.scanner = scanner
    self.column = column
    lineBreak = draft.lineEnding.bytes
    oldCaret = caret
    revision = Revision(caret: caret)
  }

  /// Fills each paragraph's part of `range`.
  mutating func fill(_ range: Range<Int>) throws(EditingError) {
    var offset = range.lowerBound
    while case let line = scanner.firstTextLine(from: offset), line < range.upperBound, offset < range.upperBound {
      let end = min(range.upperBound, scanner.paragraphEnd(after: line))
      let last = scanner.step(from: end, .backward)
      try fill(from: max(line, offset), to: last?.character == "\n" ? last?.end ?? end : end)
      offset = end
    }
  }

  private mutating func fill(from: Int, to end: Int) throws(EditingError) {
    let first = scanner.skip(from: from, .forward, while: \.isSpaceTabOrBreak)
    guard first < end else { return }
    let line = scanner.lineStart(from: first)
    let prefix = FillPrefix(ofLineAt: line, before: end, scanner: scanner, column: column, rows: draft.context.rows)
    let start = min(end, prefix.end(from: max(from, line), in: scanner))
    var gaps = try gaps(in: start..<end, prefix: prefix)
    // A paragraph that is only a prefix loses the blanks at its end too.
    if gaps[0].range == start..<end {
      gaps[0].range = scanner.skip(from: start, .backward, while: \.isSpaceOrTab)..<end
    }
    var breaks = Set<Int>()
    var reached = columns(line..<start)
    var candidate: (index: Int, reached: Int)?
    for (index, gap) in gaps.enumerated() {
      reached += gap.columns
      if reached > column, let chosen = candidate {
        breaks.insert(chosen.index)
        reached += prefix.columns - chosen.reached
        candidate = nil
      }
      reached += gap.width
      if gap.mayBreak { candidate = (index, reached) }
    }
    for (index, gap) in gaps.enumerated() {
      try close(
        gap, with: breaks.contains(index) ? lineBreak + prefix.bytes : Array(repeating: .space, count: gap.width))
    }
  }

  /// The last one is at the end, and has no width.
  private func gaps(in range: Range<Int>, prefix: FillPrefix) throws(EditingError) -> [Gap] {
    var gaps: [Gap] = []
    var offset = range.lowerBound
    repeat {
      try draft.charge()
      let word = offset..<wordEnd(from: offset, within: range.upperBound)
      var (spaces, endsLine) = (0, false)
      offset = word.upperBound
      while offset < range.upperBound, let (character, next) = scanner.step(from: offset, .forward),
        character.isSpaceTabOrBreak
      {
        endsLine = endsLine || (character == "\n" && spaces == 0)
        spaces += 1
        offset = character == "\n" ? min(range.upperBound, prefix.end(from: next, in: scanner)) : next
      }
      let isInside = offset < range.upperBound
      let width = isInside ? width(of: word.upperBound..<offset, spaces: spaces, endsLine: endsLine) : 0
      // After a break there, the full stop of an abbreviation would end a sentence.
      let followsAbbreviation = width == 1 && scanner.character(at: word.upperBound, .backward) == "."
      gaps.append(
        Gap(
          range: word.upperBound..<offset, width: width, mayBreak: isInside && !word.isEmpty && !followsAbbreviation,
          columns: columns(word)))
    } while offset < range.upperBound
    return gaps
  }

  /// Two spaces after a sentence, none for a line break in Chinese or Japanese, and else one.
  private func width(of gap: Range<Int>, spaces: Int, endsLine: Bool) -> Int {
    let neighbours = [scanner.character(at: gap.lowerBound, .backward), scanner.character(at: gap.upperBound)]
    if spaces == 0 || (spaces == 1 && endsLine && neighbours.contains { $0?.isIdeographic == true }) { return 0 }
    let last = scanner.character(at: scanner.skip(from: gap.lowerBound, .backward, while: \.isCloser), .backward)
    return last?.isStop == true && (endsLine || spaces > 1) ? 2 : 1
  }

  /// A word ends at a blank, and beside an ideograph unless that would part it from its punctuation.
  private func wordEnd(from start: Int, within limit: Int) -> Int {
    var offset = start
    var previous: Unicode.Scalar?
    while offset < limit, let (character, next) = scanner.step(from: offset, .forward), !character.isSpaceTabOrBreak {
      if let previous, previous.isIdeographic || character.isIdeographic, Syntax(previous) != .open,
        Syntax(character) == .open
          || (character.isLetterOrDigit && character.properties.generalCategory != .modifierLetter),
        draft.text.isGraphemeBoundary(at: offset)
      {
        break
      }
      (previous, offset) = (character, next)
    }
    return offset
  }

  /// A caret in the gap stays among its spaces, or else goes to the next word.
  private mutating func close(_ gap: Gap, with bytes: [UInt8]) throws(EditingError) {
    let range = gap.range
    if oldCaret > range.lowerBound {
      let staysInside =
        oldCaret < range.upperBound && bytes.first == .space
        && oldCaret <= draft.text.lineRange(at: range.lowerBound).upperBound
      let place = staysInside ? min(oldCaret - range.lowerBound, bytes.count) : bytes.count
      revision.caret = range.lowerBound + revision.edits.growth + place + max(0, oldCaret - range.upperBound)
    }
    guard draft.text.bytes(in: range) != bytes else { return }
    revision.edits.append(range, text: bytes[...])
    try draft.checkSize(growth: revision.edits.growth)
  }

  private func columns(_ range: Range<Int>) -> Int {
    draft.context.rows.column(at: range.upperBound, onRow: range, in: draft.text)
  }
}

extension Unicode.Scalar {
  /// Of Chinese or Japanese, with their punctuation.
  fileprivate var isIdeographic: Bool {
    switch self {
    case "\u{3001}"..."\u{30FF}", "\u{FF01}"..."\u{FF9F}": true
    default: !isASCII && properties.isIdeographic
    }
  }
}

extension Draft {
  /// Fills each selection, or the paragraph at or after each caret.
  mutating func fillParagraphs(column: Int) throws(EditingError) {
    try revise { (draft, index) throws(EditingError) in
      try draft.scanning { (scanner) throws(EditingError) in
        let selection = draft.selections[index]
        var filler = Filler(draft, scanner: scanner, column: column, caret: selection.active)
        var range = selection.range
        if selection.isEmpty {
          guard scanner.firstTextLine(from: selection.active) < draft.text.count else { return filler.revision }
          let end = scanner.paragraphEnd(after: selection.active)
          range = scanner.paragraphStart(before: end)..<end
        }
        try filler.fill(range)
        return filler.revision
      }
    }
  }
}
