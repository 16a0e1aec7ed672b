import CaretText

/// What the rules of merging ask about a token.
extension Tokens {
  func bytes(_ index: Int) -> [UInt8] { Array(text[extents[index].range]) }

  /// Where the whitespace before a token lies; at `count`, that at the end of the text.
  func gap(before index: Int) -> Range<Int> {
    (index > 0 ? extents[index - 1].end : 0)..<(index < count ? extents[index].start : text.count)
  }

  func blank(before index: Int) -> [UInt8] { Array(text[gap(before: index)]) }

  /// From the start of the first token to the end of the last, of at least one.
  func range(of tokens: Range<Int>) -> Range<Int> {
    extents[tokens.lowerBound].start..<extents[tokens.upperBound - 1].end
  }

  /// Whether a token and the one before it are parts of one number, version or operator: `3.2.dev1`, `<=`.
  func continuesAtom(_ index: Int) -> Bool {
    guard isAttached(index) else { return false }
    let (before, own) = (text[extents[index].start - 1], text[extents[index].start])
    let isOperator = { (byte: UInt8) in "<>=!+-*/%&|^~?".utf8.contains(byte) }
    if isOperator(before) && isOperator(own) { return true }
    let dot = UInt8(ascii: ".")
    let isNumber = { (token: Int) in token >= 0 && text[extents[token].start].isDigit }
    if own == dot { return isNumber(index - 1) && isAttached(index + 1) && mark(index + 1) == nil }
    return before == dot && mark(index) == nil && isAttached(index - 1) && isNumber(index - 2)
  }

  /// A hash of each atom of some tokens.
  func atoms(_ tokens: Range<Int>) -> [UInt64] {
    tokens.reduce(into: []) { atoms, index in
      let start = continuesAtom(index) ? atoms.popLast() ?? 0 : 0
      atoms.append((start &+ UInt64(ids[index])) &* Self.multiplier)
    }
  }

  func isComma(_ index: Int?) -> Bool {
    index.map { (0..<count).contains($0) && mark($0) == UInt8(ascii: ",") } ?? false
  }
  /// Whether an item of a list could end before a token.
  func endsItem(_ index: Int) -> Bool { index >= count || mark(index).map { $0.isSeparator || $0.nesting < 0 } == true }
  func startsItem(after index: Int) -> Bool { isComma(index) || (index >= 0 && mark(index)?.nesting == 1) }

  /// The tokens around a place that lie in the same brackets, and in no others.
  func list(around place: Int) -> [Int] {
    [(place - 1, -1), (place, 1)].flatMap { start, step in
      var depth = 0
      return stride(from: start, to: start + step * Lines.reach, by: step).lazy.prefix(while: ids.indices.contains)
        .reduce(into: []) { (found: inout [Int], index) in
          if depth == 0 { found.append(index) }
          if depth >= 0 { depth += step * (mark(index)?.nesting ?? 0) }
        }
    }
  }

  func opener(of closer: Int) -> Int? {
    list(around: closer).filter { $0 < closer }.min().flatMap { mark($0)?.nesting == 1 ? $0 : nil }
  }

  /// Whether it is of the marks that formatters add and remove: a comma, a semicolon, a backslash that ends a line,
  /// or a parenthesis at the edge of one.
  func isDecoration(_ index: Int) -> Bool {
    guard let mark = mark(index) else { return false }
    switch mark {
    case UInt8(ascii: "\\"): return breaks(before: index + 1) > 0
    case UInt8(ascii: "("): return breaks(before: index + 1) > 0 && !isAttached(index)
    case UInt8(ascii: ")"): return breaks(before: index) > 0
    default: return mark.isSeparator
    }
  }

  /// The quote that ends the literal which a token opens, if it does so on the same line.
  func closingQuote(of index: Int) -> Int? {
    guard let quote = mark(index), Folding.quote(quote) == UInt8(ascii: "\""),
      !(quote == UInt8(ascii: "'") && isAttached(index) && mark(index - 1) == nil && extents[index - 1].length > 1)
    else { return nil }
    return line(around: index, reach: Lines.reach).drop { $0 <= index }.first {
      mark($0) == quote && mark($0 - 1) != UInt8(ascii: "\\")
    }
  }

  /// The tokens of the line that one lies in, but no more than `reach` on either side of it.
  func line(around index: Int, reach: Int) -> Range<Int> {
    var (first, end) = (index, index + 1)
    while first > 0 && index - first < reach && breaks(before: first) == 0 { first -= 1 }
    while end - index < reach && breaks(before: end) == 0 { end += 1 }
    return first..<end
  }
}
