import CaretText

extension Tokenizer {
  /// What a click takes at `offset`: nothing for a character, else the segment there, or the last at the text's end.
  func range(underPointerAt offset: Int, of granularity: Granularity) -> Range<Int> {
    switch granularity {
    case .character: offset..<offset
    case .line, .paragraph, .document: withLineBreak(extent(of: granularity, at: offset, side: .right))
    case .subword, .word, .sentence:
      text.isEmpty ? 0..<0 : wholeGraphemes(segment(at: min(offset, text.count - 1), of: granularity).range)
    }
  }

  /// `range`, grown until it cuts no unit. An empty one takes a unit that it touches, if there is one.
  package func units(covering range: Range<Int>, of granularity: Granularity) -> Range<Int> {
    let (start, end) = (range.lowerBound, range.upperBound)
    if range.isEmpty {
      return self.range(enclosing: start, of: granularity, .forward)
        ?? self.range(enclosing: start, of: granularity, .backward) ?? range
    }
    let first = self.range(enclosing: start, of: granularity, .forward)?.lowerBound ?? start
    let endsLine = text.byte(at: end - 1)?.isLineBreak == true && granularity != .document
    return first..<(endsLine ? end : self.range(enclosing: end, of: granularity, .backward)?.upperBound ?? end)
  }

  /// The smallest whole units that hold `range` and more; nil for the whole text.
  package func range(enlarging range: Range<Int>) -> Range<Int>? {
    coverings(of: range).first { $0 != range }
  }

  /// The units around `offset`, each holding the one before and more. The last is the whole text.
  package func nestedUnits(at offset: Int) -> [Range<Int>] {
    coverings(of: offset..<offset).reduce(into: []) { nested, range in
      guard !range.isEmpty || text.isEmpty else { return }
      if nested.last.map({ $0 != range && $0.clamped(to: range) == $0 }) ?? true { nested.append(range) }
    }
  }

  /// Shortest first.
  private func coverings(of range: Range<Int>) -> [Range<Int>] {
    let sizes: [Granularity] = [.subword, .word, .sentence, .line, .paragraph, .document]
    return sizes.map { units(covering: range, of: $0) }.sorted { $0.count < $1.count }
  }
}
