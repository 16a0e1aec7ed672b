import CICU
import CaretText

extension SegmentRule {
  /// ICU's segments, of which those that hold a letter or digit are words.
  static func unicodeWords(in bytes: ByteView) -> [Cut] {
    if let plain = plainWord(in: bytes) { return plain }
    var start = 0
    return breaks(.word, in: bytes).map { end in
      while start < end && !bytes.scalar(at: start).isLetterOrDigit { start += bytes[start].scalarLength }
      defer { start = end }
      return Cut(end: end, isUnit: start < end)
    }
  }

  /// Runs of letters, digits and underscores, and runs of other punctuation. ICU splits the dictionary scripts.
  static func codeWords(in bytes: ByteView) -> [Cut] {
    var cuts: [Cut] = []
    var start = 0
    func joins(_ first: CharacterClass, _ second: CharacterClass) -> Bool { first == second && first != .lineBreak }
    forEachRun(in: bytes, kind: CharacterClass.init, joins: joins) { end, kind in
      if kind == .unspacedLetter {
        cuts += breaks(.word, in: bytes.view(start..<end)).map { Cut(end: start + $0, isUnit: true) }
      } else {
        cuts.append(Cut(end: end, isUnit: !kind.isWhitespace))
      }
      start = end
    }
    return cuts
  }

  /// Runs of word characters of one script, as Emacs's text-mode has them.
  static func emacsWords(in bytes: ByteView) -> [Cut] {
    var cuts: [Cut] = []
    forEachRun(in: bytes, kind: EmacsSyntax.init, joins: EmacsSyntax.joins) { end, kind in
      cuts.append(Cut(end: end, isUnit: kind != .blank && kind != .other))
    }
    return cuts
  }

  /// Cuts words around underscores, before a capital that follows a small letter or digit, and before the last of
  /// several capitals if a small letter follows it: read|CSV|Row|_|MAX.
  static func subwords(of words: [Cut], in bytes: ByteView) -> [Cut] {
    var cuts: [Cut] = []
    var offset = 0
    for word in words {
      var start = offset
      var previous = CaretLetter.none
      var previousStart = offset
      func cut(at end: Int) {
        if end > start { cuts.append(Cut(end: end, isUnit: word.isUnit && bytes[start] != UInt8(ascii: "_"))) }
        start = end
      }
      while word.isUnit && offset < word.end {
        let scalar = bytes.scalar(at: offset)
        let letter = scalar.letter
        if letter != .mark {
          if (scalar == "_") != (bytes[start] == UInt8(ascii: "_")) {
            cut(at: offset)
          } else if letter == .upper && previous != .upper && previous != .none {
            cut(at: offset)
          } else if letter == .lower && previous == .upper {
            cut(at: previousStart)
          }
          previous = letter
          previousStart = offset
        }
        offset += bytes[offset].scalarLength
      }
      cut(at: word.end)
      offset = word.end
    }
    return cuts
  }

  /// The commonest window, ASCII letters and then spaces, needs no ICU.
  private static func plainWord(in bytes: ByteView) -> [Cut]? {
    var letters = 0
    while letters < bytes.count && (bytes[letters] | 0x20) &- UInt8(ascii: "a") < 26 { letters += 1 }
    guard bytes[letters...].allSatisfy({ $0 == .space }) else { return nil }
    let last = Cut(end: bytes.count, isUnit: letters == bytes.count)
    return letters == 0 || last.isUnit ? [last] : [Cut(end: letters, isUnit: true), last]
  }

  /// Visits the longest runs of graphemes that join, each judged by its first scalar.
  private static func forEachRun<Kind>(
    in bytes: ByteView, kind: (Unicode.Scalar) -> Kind, joins: (Kind, Kind) -> Bool, _ body: (_ end: Int, Kind) -> Void
  ) {
    var previous = kind(bytes.scalar(at: 0))
    var offset = Graphemes.boundary(in: bytes, after: 0)
    while offset < bytes.count {
      let next = kind(bytes.scalar(at: offset))
      if !joins(previous, next) { body(offset, previous) }
      // Shown the text before a known boundary, ICU would read back through it for each flag of a row.
      previous = next
      offset += Graphemes.boundary(in: bytes.view(offset..<bytes.count), after: 0)
    }
    body(bytes.count, previous)
  }
}

private enum EmacsSyntax: Equatable {
  case blank, other, han, hiragana, katakana
  /// A word character of any other script, by ICU's number for it.
  case word(script: Int32)

  private static let latin = word(script: caret_scalar_script(0x61))
  private static let hanScript = caret_scalar_script(0x4E00)

  init(_ scalar: Unicode.Scalar) {
    switch scalar {
    case " ", "\t": self = .blank
    case "$", "%", "'", "¥", "·": self = Self.latin
    case "ª", "º", "¼"..."¾": self = .other
    case _ where !scalar.isLetterOrDigit: self = .other
    case ..."\u{2FF}": self = Self.latin
    case "\u{3040}"..."\u{309F}": self = .hiragana
    case "\u{30A0}"..."\u{30FF}": self = .katakana
    default:
      let script = caret_scalar_script(scalar.value)
      self = script == Self.hanScript ? .han : .word(script: script)
    }
  }

  /// Emacs keeps kana with the ideographs before them.
  static func joins(_ first: EmacsSyntax, _ next: EmacsSyntax) -> Bool {
    first == next ? first != .other : first == .han && (next == .hiragana || next == .katakana)
  }
}
