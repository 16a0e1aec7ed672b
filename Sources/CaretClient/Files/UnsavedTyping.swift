import CaretText

/// Tells a text that was made from the file on disk from one that was made from the editor's buffer.
package enum UnsavedTyping {
  /// A word that was typed since `saved`, and that `replacement` has no more often than `saved` has; nil if none.
  /// Spacing, punctuation and the case of ASCII letters do not count, since formatters change them.
  package static func word(
    in live: ArraySlice<UInt8>, since saved: ArraySlice<UInt8>, missingFrom replacement: ArraySlice<UInt8>
  )
    -> String?
  {
    guard live != saved else { return nil }
    let before = counts(in: saved)
    let offered = counts(in: replacement)
    let missing = counts(in: live).filter { word, count in
      count > before[word, default: 0] && offered[word, default: 0] <= before[word, default: 0]
    }
    return missing.keys.map { String(utf8: $0) }.max { ($0.count, $0) < ($1.count, $1) }
  }

  private static func counts(in text: ArraySlice<UInt8>) -> [ArraySlice<UInt8>: Int] {
    let folded = text.map { byte -> UInt8 in
      switch Unicode.Scalar(byte) {
      case "A"..."Z": byte | 0x20
      case "a"..."z", "0"..."9", "\u{80}"...: byte
      default: .space
      }
    }
    return folded.split(separator: .space).reduce(into: [:]) { $0[$1, default: 0] += 1 }
  }
}
