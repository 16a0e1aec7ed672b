import CaretText

/// One side's replacement of a range of the base, with what the rules of merging ask about it.
struct Hunk {
  /// How far a word, a run of whitespace or a repetition is followed. Longer ones count as ending there.
  static let reach = 1024

  /// In the base.
  let old: Range<Int>
  /// In that side's text.
  let new: Range<Int>
  let base: Rope
  let text: Rope

  var isInsertion: Bool { old.isEmpty }
  var isDeletion: Bool { new.isEmpty }
  var changesOnlyWhitespace: Bool { base.isWhitespace(in: old) && text.isWhitespace(in: new) }
  var removesLineBreak: Bool { base.lineBreaks(in: old) > 0 }
  var changesLineCount: Bool { base.lineBreaks(in: old) != text.lineBreaks(in: new) }
  var startsWithLineBreak: Bool { !isDeletion && text.characterClass(at: new.lowerBound) == .lineBreak }
  var endsWithLineBreak: Bool { !isDeletion && text.characterClass(before: new.upperBound) == .lineBreak }
  var isAtLineStart: Bool { base.characterClass(before: old.lowerBound) == .lineBreak }

  /// Whether what it removes or what it adds starts with a letter.
  var startsInWord: Bool {
    (!isInsertion && base.joinsWord(at: old.lowerBound)) || (!isDeletion && text.joinsWord(at: new.lowerBound))
  }

  var endsInWord: Bool {
    (!isInsertion && base.joinsWord(at: old.upperBound - 1)) || (!isDeletion && text.joinsWord(at: new.upperBound - 1))
  }

  var removesWholeWords: Bool {
    isDeletion && !base.splitsWord(at: old.lowerBound) && !base.splitsWord(at: old.upperBound)
  }

  /// The neighbour that an insertion belongs with. Whole lines follow the line above, and other text at the start of a
  /// line is part of that line. Elsewhere it stays where a caret would.
  var side: Side {
    if isAtLineStart { return endsWithLineBreak ? .left : .right }
    return startsWithLineBreak ? .left : base.side(ofCaret: old.lowerBound)
  }

  /// The part of the base in which a pure insertion or deletion could lie as well, giving the same text.
  var slide: Range<Int> {
    guard isInsertion || isDeletion else { return old }
    let (source, moved) = isInsertion ? (text, new) : (base, old)
    var (back, ahead) = (0, 0)
    while back < min(Self.reach, old.lowerBound),
      base.byte(at: old.lowerBound - back - 1) == source.byte(at: moved.upperBound - back - 1)
    {
      back += 1
    }
    while ahead < min(Self.reach, base.count - old.upperBound),
      base.byte(at: old.upperBound + ahead) == source.byte(at: moved.lowerBound + ahead)
    {
      ahead += 1
    }
    return old.lowerBound - back..<old.upperBound + ahead
  }

  static func all(of edits: EditList, base: Rope, text: Rope) -> [Hunk] {
    var shift = 0
    return edits.map { edit in
      let start = edit.range.lowerBound + shift
      shift += edit.text.count - edit.range.count
      return Hunk(old: edit.range, new: start..<start + edit.text.count, base: base, text: text)
    }
  }

  func shifted(by distance: Int) -> Hunk {
    Hunk(old: old.shifted(by: distance), new: new.shifted(by: distance), base: base, text: text)
  }
}

extension Rope {
  func isWhitespace(in range: Range<Int>) -> Bool {
    range.isEmpty
      || (range.count <= Hunk.reach && byte(at: range.lowerBound)?.isWhitespace == true
        && bytes(in: range).allSatisfy(\.isWhitespace))
  }

  func lineBreaks(in range: Range<Int>) -> Int {
    range.isEmpty ? 0 : line(at: range.upperBound) - line(at: range.lowerBound)
  }

  /// Whether the scalar that holds the byte at `offset` forms one word with letters beside it.
  func joinsWord(at offset: Int) -> Bool {
    let kind = characterClass(at: offset)
    return kind == .letter || kind == .extending
  }

  func splitsWord(at offset: Int) -> Bool { joinsWord(at: offset - 1) && joinsWord(at: offset) }

  /// `range`, widened over the scalars beside it for which `belongs` holds at any of their bytes.
  func widened(_ range: Range<Int>, over belongs: (Int) -> Bool) -> Range<Int> {
    var (start, end) = (range.lowerBound, range.upperBound)
    while start > max(0, range.lowerBound - Hunk.reach) && belongs(start - 1) { start -= 1 }
    while end < min(count, range.upperBound + Hunk.reach) && belongs(end) { end += 1 }
    return scalarStart(at: start)..<scalarStart(at: end)
  }
}

extension Range<Int> {
  func shifted(by distance: Int) -> Range { lowerBound + distance..<upperBound + distance }
  func hull(_ other: Range) -> Range {
    Swift.min(lowerBound, other.lowerBound)..<Swift.max(upperBound, other.upperBound)
  }
  func touches(_ other: Range) -> Bool { lowerBound <= other.upperBound && other.lowerBound <= upperBound }
  /// Unlike `overlaps`, true for an empty range strictly inside the other.
  func cuts(_ other: Range) -> Bool { lowerBound < other.upperBound && other.lowerBound < upperBound }

  /// What lies between two ranges; empty if they touch.
  func gap(to other: Range) -> Range {
    let end = Swift.max(lowerBound, other.lowerBound)
    return Swift.min(upperBound, other.upperBound, end)..<end
  }
}
