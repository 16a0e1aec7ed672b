import CaretText

/// When a typed letter becomes a capital. It keeps no state: the text before the caret decides each time.
package enum Autocapitalization: String, CaseIterable, Sendable {
  case none, words, sentences, all

  /// Typed text of more bytes is taken for no single letter.
  static let longestLetter = 100
  /// How many bytes before the caret are read. After more blanks than this, no sentence starts.
  private static let context = 256
  private static let openers = Set("\"'“‘„«‹([{¿¡*_")
  private static let closers = Set("\"'”’»›)]}*_")
  /// Words whose full stop ends no sentence, beside single small letters and those with an inner stop.
  private static let abbreviations: Set<String> = [
    "al", "approx", "ca", "cf", "ch", "dept", "dr", "eg", "eq", "esp", "etc", "ft", "ie", "inc", "incl", "jr", "ltd",
    "mr", "mrs", "ms", "mt", "pp", "prof", "resp", "sr", "st", "viz", "vol", "vs",
  ]

  /// Whether a letter typed at `offset` is a capital.
  package func capitalizes(at offset: Int, in text: Rope) -> Bool {
    guard self == .words || self == .sentences else { return self == .all }
    let start = text.scalarStart(at: offset - Self.context)
    var before = text.string(in: start..<offset)[...]
    before.removeSuffix { Self.openers.contains($0) || $0 == "\u{FEFF}" }
    let blanks = before.removeSuffix(while: \.isWhitespace)
    if before.isEmpty { return start == 0 || self == .words || blanks.contains(where: \.isNewline) }
    if self == .words || blanks.isEmpty { return !blanks.isEmpty }
    let closed = before.removeSuffix(while: Self.closers.contains)
    let stops = before.removeSuffix { ".!?。！？".contains($0) }
    let word = before.removeSuffix { $0.isLetter || $0.isNumber || ".'’".contains($0) }.drop { "'’".contains($0) }
    let isAbbreviation = stops == "." && Self.isAbbreviation(word)
    let lineBreaks = blanks.count(where: \.isNewline)
    if lineBreaks > 0 { return lineBreaks > 1 || !(isAbbreviation && ["e.g", "i.e"].contains(word.lowercased())) }
    // A sentence often goes on after a quoted or bracketed question: "Why?" she asked.
    let isAside = !closed.isEmpty && stops != "." && !closed.allSatisfy { "*_".contains($0) }
    return !stops.isEmpty && !isAbbreviation && !isAside && !stops.hasSuffix("..")
  }

  /// What typing `typed` at `offset` inserts. Only a single letter is typing; longer text is left as it is.
  package func applied(to typed: String, at offset: Int, in text: Rope) -> String {
    guard self != .none, typed.count == 1, let first = typed.unicodeScalars.first,
      first.properties.isLowercase, capitalizes(at: offset, in: text)
    else { return typed }
    if self == .all { return typed.uppercased() }
    return first.properties.titlecaseMapping + String(typed.unicodeScalars.dropFirst())
  }

  private static func isAbbreviation(_ word: Substring) -> Bool {
    let parts = word.split(separator: ".")
    if parts.count > 1 { return parts.allSatisfy { $0.count <= 2 && $0.allSatisfy(\.isLetter) } }
    return (word.count == 1 && word.allSatisfy(\.isLowercase)) || abbreviations.contains(word.lowercased())
  }
}

extension Substring {
  @discardableResult
  fileprivate mutating func removeSuffix(while matches: (Character) -> Bool) -> Substring {
    let start = lastIndex { !matches($0) }.map(index(after:)) ?? startIndex
    defer { self = self[..<start] }
    return self[start...]
  }
}
