import CaretSystem
import CaretText

/// Editors disagree on what a few bytes of old charsets mean: Shift-JIS 0x8160 is 〜 in Emacs and ～ in VS Code. Each
/// such pair is one character to a file, and a document keeps the one that its editor has.
extension Charset {
  private typealias Twins = (foreign: [UInt8], own: [UInt8])

  private static let japanesePairs = ["〜～", "‖∥", "−－", "—―", "¢￠", "£￡", "¬￢", "¥\\", "‾~"]
  private static let otherPairs = ["µμ"]

  /// `text` with the characters that this charset lacks as their twins.
  func respelled(_ text: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    twins.reduce(text) { ArraySlice($0.replacing($1.foreign, with: $1.own)) }
  }

  /// A decoded `text` with each twin as the `known` texts have it. If one of them has the same bytes, it is the result.
  func respelled(_ text: ArraySlice<UInt8>, like known: [Rope]) -> ArraySlice<UInt8> {
    let known = known.map { $0.bytes[...] }
    let used = twins.filter { pair in known.contains { $0.firstRange(of: pair.foreign) != nil } }
    guard !used.isEmpty else { return text }
    return known.first { respelled($0) == text }
      ?? used.reduce(text) { ArraySlice($0.replacing($1.own, with: $1.foreign)) }
  }

  /// The pairs of which it holds only one.
  private var twins: [Twins] {
    let holds = { (scalar: Unicode.Scalar) in (try? encode(ArraySlice(scalar.utf8))) != nil }
    return ((holds("ｱ") ? Self.japanesePairs : []) + Self.otherPairs).compactMap { pair in
      let (own, foreign) = (pair.unicodeScalars.first(where: holds), pair.unicodeScalars.first { !holds($0) })
      return own.flatMap { own in foreign.map { (Array($0.utf8), Array(own.utf8)) } }
    }
  }
}
