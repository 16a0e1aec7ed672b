import CICU
import CaretText

/// How one profile cuts a piece of text into subwords, words or sentences.
struct SegmentRule: Equatable {
  /// The end of a segment, which starts at the cut before.
  struct Cut {
    var end: Int
    var isUnit: Bool
  }

  var granularity: Granularity
  var profile: Profile

  /// Cuts that tile `bytes`, which must not be empty.
  func cuts(in bytes: ByteView) -> [Cut] {
    if granularity == .sentence { return Self.sentences(in: bytes) }
    let words =
      switch profile {
      case .cocoa: Self.unicodeWords(in: bytes)
      case .emacs: Self.emacsWords(in: bytes)
      case .code: Self.codeWords(in: bytes)
      }
    return granularity == .subword ? Self.subwords(of: words, in: bytes) : words
  }

  /// True only if a segment ends at `offset` whatever the text around its two neighbours is. Neither may be missing.
  /// It is false between line breaks, so that a run of empty lines is read as one window.
  @inline(__always) func isCertainBreak(in bytes: ByteView, at offset: Int) -> Bool {
    let (before, after) = (bytes[offset - 1], bytes[offset])
    if before.isLineBreak { return !after.isLineBreak }
    if granularity == .sentence { return false }
    if after < 0x80 { return after.isLineBreak || (before == .space && !after.isWhitespace) }
    guard !after.isContinuation, before == .space || before == 0x81 || before == 0x82 else { return false }
    let previous = bytes.scalar(at: bytes.scalarStart(at: offset - 1))
    guard previous == " " || previous == "、" || previous == "。" else { return false }
    let next = bytes.scalar(at: offset)
    return next.isLetterOrDigit && caret_scalar_cell(next.value).joins == .nothing
  }

  /// The boundaries that ICU finds after the start of `bytes`, the last of them its end.
  static func breaks(_ kind: CaretBreak, in bytes: ByteView) -> [Int] {
    guard caret_break_set_text(kind, bytes.baseAddress, Int32(bytes.count)) else { return [bytes.count] }
    var breaks: [Int] = []
    var offset = 0
    while offset < bytes.count {
      let next = Int(caret_break_following(kind, Int32(offset)))
      offset = next > offset ? next : bytes.count
      breaks.append(offset)
    }
    return breaks
  }

  private static func sentences(in bytes: ByteView) -> [Cut] {
    var cuts: [Cut] = []
    var start = 0
    for end in breaks(.sentence, in: bytes) {
      var first = start
      var last = end
      while first < end && bytes.scalar(at: first).isWhitespace { first += bytes[first].scalarLength }
      while last > first && bytes.scalar(at: bytes.scalarStart(at: last - 1)).isWhitespace {
        last = bytes.scalarStart(at: last - 1)
      }
      if first > start { cuts.append(Cut(end: first, isUnit: false)) }
      if last > first { cuts.append(Cut(end: last, isUnit: true)) }
      if end > last { cuts.append(Cut(end: end, isUnit: false)) }
      start = end
    }
    return cuts
  }
}

extension Unicode.Scalar {
  var letter: CaretLetter {
    switch self {
    case "a"..."z": .lower
    case "A"..."Z": .upper
    case "0"..."9": .digit
    case ..."\u{7F}": .none
    default: caret_scalar_letter(value)
    }
  }

  var isLetterOrDigit: Bool { letter != .none && letter != .mark }
  var isWhitespace: Bool { CharacterClass(self).isWhitespace }
}
