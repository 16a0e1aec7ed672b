import CaretText

/// Whether each typed hunk may be carried into the replacement.
extension Words {
  typealias Splice = WordMerge.Splice

  /// How many tokens around a hunk count as its line, however long that is.
  private static let lineReach = 64
  /// A quoted text with no blank and at most this many tokens is one atom.
  private static let longestLiteral = 12

  /// In the order of the replacement; nil if any hunk cannot be carried.
  func splices(isRestyled: Bool) -> [Splice]? {
    let hunks = hunks()
    let added =
      isRestyled
      ? [] : Set((0..<incoming.count).filter { isAdded($0) && incoming.mark($0) == nil }.map { incoming.ids[$0] })
    // Typing cannot be placed in text that was both shuffled and cut.
    guard isRestyled || !isReordered || !(0..<base.count).contains(where: isRemoved) else { return nil }
    // Nor can the replacement's changes be carried into lines that were typed anew.
    let isLightlyEdited = 2 * hunks.reduce(0) { $0 + $1.base.count } <= base.count || isOnlyRenamed
    guard !hunks.contains(where: needsRemovedParenthesis), !needsRemovedBackslash else { return nil }
    var splices: [Splice] = []
    var rest = hunks[...]
    var floor = 0
    while var hunk = rest.popFirst() {
      if hunk.base.isEmpty && hunk.live.isEmpty {
        guard let splice = respace(hunk) else { return nil }
        splices.append(splice)
      } else if !clashes(hunk) {
        // A word that both sides added, in different places, is likely one change.
        guard
          isRestyled
            || (survives(lineOf: hunk) && isLightlyEdited && !live.ids[hunk.live].contains(where: added.contains)),
          !sharesLiteral(hunk), let splice = place(hunk)
        else { return nil }
        splices.append(splice)
      } else {
        guard let theirs = widen(&hunk, floor: floor, absorbing: &rest), let splice = reconcile(hunk, with: theirs)
        else { return nil }
        splices.append(splice)
      }
      floor = hunk.base.upperBound
    }
    return splices.sorted {
      ($0.incoming.lowerBound, $0.incoming.upperBound) < ($1.incoming.lowerBound, $1.incoming.upperBound)
    }
  }

  /// Whether a hunk stands just outside parentheses that the replacement removed: `(a + b) * 2` is not `a + b * 2`.
  private func needsRemovedParenthesis(_ hunk: Hunk) -> Bool {
    let isRemoved = { (token: Int, mark: Unicode.Scalar) in
      image(token) == nil && base.mark(token) == UInt8(ascii: mark)
    }
    return !hunk.live.isEmpty && (isRemoved(hunk.base.lowerBound - 1, ")") || isRemoved(hunk.base.upperBound, "("))
  }

  /// Whether lines were typed among lines that the replacement no longer continues with a backslash.
  private var needsRemovedBackslash: Bool {
    live.text.count(where: \.isLineBreak) > base.text.count(where: \.isLineBreak)
      && (0..<base.count).contains { image($0) == nil && base.mark($0) == UInt8(ascii: "\\") }
  }

  /// Whether the replacement changed a hunk's tokens, or any that touch them, or inserted at the same place.
  private func clashes(_ hunk: Hunk) -> Bool {
    let (before, after) = (hunk.base.lowerBound - 1, hunk.base.upperBound)
    if hunk.base.contains(where: isRemoved) { return true }
    let images = hunk.base.compactMap(image)
    guard let first = images.min(), let last = images.max() else {
      let (left, right) = (anchor(from: before, step: -1), anchor(from: after, step: 1))
      if let left, let right, left < right, (left + 1..<right).allSatisfy({ origin($0) == nil }) {
        if (left + 1..<right).contains(where: isAdded) { return true }
        // Both added the same comma.
        if hunk.live.count == 1 && incoming.ids[left + 1..<right].contains(live.ids[hunk.live.lowerBound]) {
          return true
        }
      }
      return (left == nil && (right == nil || live.isAttached(hunk.live.lowerBound)))
        || (right == nil && live.isAttached(hunk.live.upperBound))
        || left.map { live.isAttached(hunk.live.lowerBound) && incoming.isAttached($0 + 1) && isAdded($0 + 1) } == true
        || right.map { live.isAttached(hunk.live.upperBound) && incoming.isAttached($0) && isAdded($0 - 1) } == true
    }
    return (first...last).contains(where: isAdded)
      || (base.isAttached(before + 1) && isRemoved(before) && !isParenthesis(base, before))
      || (base.isAttached(after) && isRemoved(after) && !isParenthesis(base, after))
      || (incoming.isAttached(first) && isAdded(first - 1) && !isParenthesis(incoming, first - 1))
      || (incoming.isAttached(last + 1) && isAdded(last + 1) && !isParenthesis(incoming, last + 1))
      || (hunk.live.isEmpty && (isAdded(first - 1) || isAdded(last + 1)))
      || (hunk.live.isEmpty && (anchor(from: before, step: -1) == nil || anchor(from: after, step: 1) == nil))
      || (hunk.base.count > 1 && !hunk.live.isEmpty && hunk.base.contains(where: isRespelled))
  }

  private func isParenthesis(_ tokens: Tokens, _ index: Int) -> Bool {
    tokens.mark(index).map { $0 | 1 == 0x29 } ?? false
  }

  /// The image of the nearest token in one direction, passing only those that a formatter removed.
  func anchor(from token: Int, step: Int) -> Int? {
    var token = token
    while image(token) == nil && !isRemoved(token) { token += step }
    return image(token)
  }

  /// Whether most of the line that a hunk lies in is still there.
  private func survives(lineOf hunk: Hunk) -> Bool {
    let ends =
      hunk.base.isEmpty
      ? [hunk.base.lowerBound - 1, hunk.base.lowerBound] : [hunk.base.lowerBound, hunk.base.upperBound - 1]
    return ends.filter((0..<base.count).contains).allSatisfy { token in
      let line = base.line(around: token, reach: Self.lineReach)
      return 2 * line.count(where: isRemoved) < line.count
    }
  }

  /// Whether a hunk lies in quotes that the replacement changed too: in a short literal, anything; in any, the kind
  /// of quote, if quotes were typed.
  private func sharesLiteral(_ hunk: Hunk) -> Bool {
    guard base.count > 0 else { return false }
    let isQuote = { (tokens: Tokens, index: Int) in tokens.mark(index).map(Folding.quote) == UInt8(ascii: "\"") }
    let line = base.line(around: min(hunk.base.lowerBound, base.count - 1), reach: Self.lineReach)
    var opener: Int?
    for token in line where isQuote(base, token) {
      guard let open = opener else {
        opener = token
        continue
      }
      guard base.mark(open) == base.mark(token) else { continue }
      opener = nil
      let literal = open..<token + 1
      guard literal.cuts(hunk.base), !hunk.base.encloses(literal), let first = image(open), let last = image(token)
      else { continue }
      let typesQuote = hunk.live.contains { isQuote(live, $0) } || hunk.base.contains { isQuote(base, $0) }
      if typesQuote && incoming.mark(first) != base.mark(open) { return true }
      let isShort = literal.count <= Self.longestLiteral && literal.dropFirst().allSatisfy(base.isAttached)
      if isShort && (literal.contains(where: isRemoved) || (first < last && (first..<last).contains(where: isAdded))) {
        return true
      }
    }
    return false
  }

  /// Widens a hunk to the nearest tokens that neither side changed, and returns what the replacement has between them.
  private func widen(_ hunk: inout Hunk, floor: Int, absorbing rest: inout ArraySlice<Hunk>) -> Range<Int>? {
    let holds = { (token: Int, step: Int) in
      image(token).map {
        !incoming.continuesAtom(step < 0 ? $0 + 1 : $0) && !base.continuesAtom(step < 0 ? token + 1 : token)
      } ?? false
    }
    while !holds(hunk.base.lowerBound - 1, -1) {
      guard hunk.base.lowerBound > floor + (floor > 0 ? 1 : 0) else { return nil }
      hunk = Hunk(
        base: hunk.base.lowerBound - 1..<hunk.base.upperBound, live: hunk.live.lowerBound - 1..<hunk.live.upperBound)
    }
    while !holds(hunk.base.upperBound, 1) {
      hunk = Hunk(
        base: hunk.base.lowerBound..<hunk.base.upperBound + 1, live: hunk.live.lowerBound..<hunk.live.upperBound + 1)
      if let next = rest.first, next.base.lowerBound == hunk.base.upperBound {
        hunk = Hunk(base: hunk.base.hull(next.base), live: hunk.live.hull(rest.removeFirst().live))
      }
    }
    guard let left = image(hunk.base.lowerBound - 1), let right = image(hunk.base.upperBound), left < right,
      (left + 1..<right).allSatisfy({ origin($0).map(hunk.base.contains) ?? true }),
      hunk.base.allSatisfy({ image($0).map((left + 1..<right).contains) ?? true })
    else { return nil }
    return left + 1..<right
  }

  /// Two changes of the same tokens get along if they are one change, or if the replacement's is an echo of what is
  /// being typed. One atom for one atom is a conflict of its own. Anything else is a conflict of whole lines.
  private func reconcile(_ hunk: Hunk, with tokens: Range<Int>) -> Splice? {
    var (hunk, theirs) = (hunk, tokens)
    let areSame = { (a: Range<Int>, b: Range<Int>) in
      a.count == b.count && zip(a, b).allSatisfy { live.ids[$0] == incoming.ids[$1] }
    }
    if areSame(hunk.live, theirs) { return replacing(theirs, with: hunk) }
    // A comma or semicolon that only one of them ends in is no part of the matter.
    if let last = theirs.last, incoming.isDecoration(last), hunk.live.last.map(live.isDecoration) != true {
      theirs.removeLast()
      if areSame(hunk.live, theirs) { return replacing(theirs, with: hunk) }
    } else if let a = hunk.base.last, let b = hunk.live.last, base.isDecoration(a), base.ids[a] == live.ids[b],
      image(a) == nil
    {
      hunk = Hunk(base: hunk.base.dropLast(), live: hunk.live.dropLast())
    }
    guard !hunk.live.isEmpty, !theirs.isEmpty else { return nil }
    var splice = Splice(incoming: incoming.range(of: theirs), live: live.range(of: hunk.live))
    let isAtom = { (tokens: Tokens, range: Range<Int>) in
      !range.isEmpty && range.dropFirst().allSatisfy(tokens.continuesAtom)
    }
    let old = hunk.base.isEmpty ? base.text[0..<0] : base.text[base.range(of: hunk.base)]
    let (mine, other) = (live.text[splice.live], incoming.text[splice.incoming])
    if mine.starts(with: other) && other.starts(with: old) && !other.contains(where: \.isDigit) { return splice }
    guard isAtom(base, hunk.base), isAtom(live, hunk.live), isAtom(incoming, theirs) else { return nil }
    splice.conflict = base.range(of: hunk.base)
    return splice
  }
}
