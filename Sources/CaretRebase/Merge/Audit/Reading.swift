import CaretText

/// Some lines of a text as the audit reads them: without their layout, and without what a conflict reports.
struct Reading {
  enum Kind {
    case word
    /// Punctuation, or blanks in quotes other than a single space between words.
    case mark
    /// A mark that formatters add and remove: a semicolon, a list's last comma, a backslash that ends a line.
    case decoration
  }

  struct Token {
    var start: Int
    var kind: Kind
    /// Two hashes: one of the token as it is spelled, and one that case and normalization do not change.
    var spelling: UInt32
    var id: UInt32
    /// The depth of the line that it starts, if it starts one.
    var depth: Int?
    /// Whether no blank stands before it.
    var isAttached = false
  }

  private(set) var tokens: [Token] = []
  /// The keys that stand twice in one list.
  private(set) var doubledKeys = Set<UInt32>()

  /// - Parameters:
  ///   - start: where `text` lies in the whole text.
  ///   - reported: ascending ranges of the whole text.
  init(_ text: ArraySlice<UInt8>, at start: Int, leavingOut reported: [Range<Int>]) {
    var next = reported.partitionPoint { $0.upperBound > start }
    text.withUnsafeBufferPointer { text in
      let all = Tokens(text, keepingWhole: [])
      tokens.reserveCapacity(all.count)
      var closingQuote = -1
      var keys = Keys()
      defer { doubledKeys = keys.doubled }
      for index in 0..<all.count {
        let offset = start + all.extents[index].start
        let isQuoted = index <= closingQuote
        if !isQuoted { closingQuote = all.closingQuote(of: index) ?? -1 }
        while next < reported.count && reported[next].upperBound <= offset { next += 1 }
        if next < reported.count && reported[next].contains(offset) { continue }
        keys.read(index, of: all, isQuoted: isQuoted)
        let blank = text[all.gap(before: index)]
        if isQuoted && !blank.isEmpty && (blank.count > 1 || (all.mark(index) ?? all.mark(index - 1)) != nil) {
          let hash = blank.reduce(1) { $0 &* 31 &+ UInt32($1) }
          tokens.append(Token(start: offset - blank.count, kind: .mark, spelling: hash, id: hash))
        }
        let indentation = blank.reversed().prefix(while: \.isSpaceOrTab)
        tokens.append(
          Token(
            start: offset, kind: Self.kind(of: index, in: all), spelling: all.ids[index], id: all.looseID(index),
            depth: all.breaks(before: index) > 0 ? indentation.width : nil, isAttached: blank.isEmpty))
      }
    }
  }

  private static func kind(of index: Int, in tokens: Tokens) -> Kind {
    switch tokens.mark(index) {
    case nil: .word
    case UInt8(ascii: ";"): .decoration
    case UInt8(ascii: ",") where index + 1 == tokens.count || tokens.mark(index + 1)?.nesting == -1: .decoration
    case UInt8(ascii: "\\") where tokens.breaks(before: index + 1) > 0: .decoration
    default: .mark
    }
  }

  func hasTokens(of other: Reading) -> Bool {
    tokens.elementsEqual(other.tokens) { $0.kind == $1.kind && $0.spelling == $1.spelling && $0.id == $1.id }
  }

  /// For each token, whether `later` still has it at the place to which `shifts` leads; and the same for those of `later`.
  func survivors(in later: Reading, by shifts: Shifts) -> (own: [Bool], later: [Bool]) {
    var result = (own: tokens.map { _ in false }, later: later.tokens.map { _ in false })
    for (index, token) in tokens.enumerated() {
      let start = shifts.image(ofByte: token.start)
      let next = later.tokens.partitionPoint { $0.start >= start }
      guard next < later.tokens.count, case let other = later.tokens[next], other.start == start,
        other.spelling == token.spelling, other.kind == token.kind, !result.later[next]
      else { continue }
      (result.own[index], result.later[next]) = (true, true)
    }
    return result
  }

  /// Each with a hash of its tokens.
  var lines: [(hash: UInt64, depth: Int)] {
    var lines: [(hash: UInt64, depth: Int)] = []
    for token in tokens where token.kind != .decoration {
      if let depth = token.depth { lines.append((0, depth)) }
      if let last = lines.indices.last {
        lines[last].hash = (lines[last].hash &+ UInt64(token.id)) &* Tokens.multiplier
      }
    }
    return lines
  }

  /// For each two lines in a row, whether the second lies deeper (1) or less deep (-1). Nil for two that stand so twice.
  var steps: [UInt64: Int?] {
    let lines = lines
    let steps = zip(lines, lines.dropFirst()).map {
      ($0.hash &* 3 &+ $1.hash, Optional(($1.depth - $0.depth).signum()))
    }
    return Dictionary(steps) { _, _ in nil }
  }
}
