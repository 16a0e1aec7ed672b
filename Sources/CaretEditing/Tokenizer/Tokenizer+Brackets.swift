import CaretText

extension Tokenizer {
  /// A bracket whose partner lies more bytes away than this has none.
  private static let longestBracketSpan = 256 << 10
  private static let openers = Array("([{".utf8)
  private static let closers = Array(")]}".utf8)

  /// For a caret that touches a bracket, the like place at its partner: outside for outside, inside for inside.
  /// Brackets in strings and comments count like any other.
  func oppositeBracket(at offset: Int) -> Int? {
    partner(of: offset - 1, .backward) ?? partner(of: offset, .forward).map { $0 + 1 }
      ?? partner(of: offset - 1, .forward) ?? partner(of: offset, .backward).map { $0 + 1 }
  }

  /// The offset of the bracket that pairs with the one at `offset`, if that one faces in `direction`.
  private func partner(of offset: Int, _ direction: Direction) -> Int? {
    let (near, far, step) = direction == .forward ? (Self.openers, Self.closers, 1) : (Self.closers, Self.openers, -1)
    guard let bracket = text.byte(at: offset), let kind = near.firstIndex(of: bracket) else { return nil }
    let span = max(0, offset - Self.longestBracketSpan)..<min(text.count, offset + Self.longestBracketSpan + 1)
    let partner = far[kind]
    var depth = 0
    var at = offset
    defer { work += abs(at - offset) / 16 }
    while span.contains(at) {
      let (start, bytes) = text.chunk(at: at)
      let part = span.clamped(to: start..<start + bytes.count)
      while part.contains(at) {
        if bytes[at - start] == bracket { depth += 1 }
        if bytes[at - start] == partner { depth -= 1 }
        if depth == 0 { return at }
        at += step
      }
    }
    return nil
  }
}
