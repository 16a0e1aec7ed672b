/// A selected word stays selected when another takes its place.
extension TextChange {
  /// The one new word that stands where a word stood. A mark on either side is enough to tell the place; blanks tell
  /// it only together.
  func renamed(_ word: Range<Int>) -> Range<Int>? {
    let (left, right) = (map.image(ofByte: word.lowerBound - 1), map.image(ofByte: word.upperBound))
    let start = word.lowerBound == 0 ? 0 : left.map { $0 + 1 }
    let end = word.upperBound == before.count ? after.count : right
    let (first, last) = (start.flatMap(after.word(startingAt:)), end.flatMap(after.word(endingAt:)))
    let kept = map.parts(of: word)
    if let whole = kept.first, whole.length == word.count, after.word(startingAt: whole.new)?.count == word.count {
      return nil
    }
    if let last, before.characterClass(at: word.upperBound) == .punctuation || first == last,
      isNew(last, apartFrom: word, beside: word.upperBound, step: -1)
    {
      return last
    }
    guard let first, before.characterClass(before: word.lowerBound) == .punctuation else { return nil }
    return isNew(first, apartFrom: word, beside: word.lowerBound - 1, step: 1) ? first : nil
  }

  /// A word that changed only its normalization or its case. With a new case it takes in the new words against it.
  ///
  ///     saw ⟦Otters⟧ here  →  saw ⟦Two young otters⟧ here
  func respelled(_ word: Range<Int>) -> Range<Int>? {
    guard let start = map.neighbours(of: word.lowerBound).right, let image = after.word(startingAt: start),
      case (let old, let new) = (before.bytes(in: word), after.bytes(in: image)),
      old != new, Folding.scalars(of: old) == Folding.scalars(of: new)
    else { return nil }
    // Strings that differ only in normalization are equal.
    if String(utf8: old[...]) == String(utf8: new[...]) { return image }
    return edge(ofNewWordsBeside: word, at: image, step: -1)..<edge(ofNewWordsBeside: word, at: image, step: 1)
  }

  /// The far edge of what was put between `word`, now at `image`, and its neighbour, if that is only words and blanks.
  private func edge(ofNewWordsBeside word: Range<Int>, at image: Range<Int>, step: Int) -> Int {
    let (oldEdge, edge) = step < 0 ? (word.lowerBound, image.lowerBound) : (word.upperBound, image.upperBound)
    let outside = { (text: Rope, offset: Int) in text.characterClass(at: step < 0 ? offset - 1 : offset) }
    let blanks = (0..<Self.longestWord).prefix { outside(before, oldEdge + $0 * step) == .blank }.count
    let places = map.neighbours(of: oldEdge + blanks * step)
    guard let neighbour = step < 0 ? places.left : places.right,
      (1...Self.longestWord).contains((neighbour - edge) * step),
      case let offsets = stride(from: edge, to: neighbour, by: step),
      offsets.allSatisfy({ outside(after, $0).isWord || outside(after, $0) == .blank }),
      let last = offsets.reversed().first(where: { outside(after, $0).isWord })
    else { return edge }
    let added = min(edge, last + step)..<max(edge, last + step)
    let own = word.lowerBound - (step < 0 ? blanks : 0)..<word.upperBound + (step > 0 ? blanks : 0)
    return isNew(added, apartFrom: own, beside: step < 0 ? word.lowerBound : word.upperBound, step: step)
      ? last + step : edge
  }

  /// A word that is new in the line where `word` landed, and that starts or ends as that did.
  func resembling(_ word: Range<Int>, near kept: Range<Int>) -> Range<Int>? {
    let (oldLine, newLine) = (before.lineRange(at: word.lowerBound), after.lineRange(at: kept.lowerBound))
    guard kept.count < word.count, max(oldLine.count, newLine.count) <= 4 * Self.longestWord else { return nil }
    let words = { (text: Rope, line: Range<Int>) in line.compactMap(text.word(startingAt:)) }
    let known = Set(words(before, oldLine).map(before.bytes))
    let new = words(after, newLine).filter { !known.contains(after.bytes(in: $0)) }
    // With more new words than that, nothing says that one of them stands for it.
    guard new.count <= 3, 2 * words(after, newLine).count(where: { known.contains(after.bytes(in: $0)) }) >= known.count
    else { return nil }
    let old = before.bytes(in: word)
    let shared = new.map { range in
      let other = after.bytes(in: range)
      return (
        range: range,
        count: max(
          zip(old, other).prefix(while: ==).count, zip(old.reversed(), other.reversed()).prefix(while: ==).count)
      )
    }
    return shared.filter { $0.count >= 5 }.max { $0.count < $1.count }?.range
  }

  /// Whether no old text but `word` is in `range`, which lies next to what became of the byte at `neighbour`.
  private func isNew(_ range: Range<Int>, apartFrom word: Range<Int>, beside neighbour: Int, step: Int) -> Bool {
    var next: Int? = map.segmentIndex(at: neighbour)
    while let index = next, case let segment = map.segments[index], segment.new <= range.upperBound,
      segment.newEnd >= range.lowerBound
    {
      let part = range.clamped(to: segment.new..<segment.newEnd).shifted(by: segment.old - segment.new)
      if !part.isEmpty && part.clamped(to: word) != part { return false }
      next = map.segmentIndex(beside: index, step: step)
    }
    return true
  }
}
