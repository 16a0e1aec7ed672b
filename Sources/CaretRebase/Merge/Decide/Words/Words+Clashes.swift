import CaretText

/// The rules for a typed edit that meets a change of the replacement's.
extension Words {
  /// Widens an edit to the nearest tokens that neither side changed, and returns what the replacement has between them.
  func widen(_ edit: inout TokenEdit, floor: Int, absorbing rest: inout ArraySlice<TokenEdit>) -> Range<Int>? {
    let holds = { (token: Int, step: Int) in
      image(token).map {
        !incoming.continuesAtom(step < 0 ? $0 + 1 : $0) && !base.continuesAtom(step < 0 ? token + 1 : token)
      } ?? false
    }
    while !holds(edit.base.lowerBound - 1, -1) {
      guard edit.base.lowerBound > floor + (floor > 0 ? 1 : 0) else { return nil }
      edit = TokenEdit(
        base: edit.base.lowerBound - 1..<edit.base.upperBound, live: edit.live.lowerBound - 1..<edit.live.upperBound)
    }
    while !holds(edit.base.upperBound, 1) {
      edit = TokenEdit(
        base: edit.base.lowerBound..<edit.base.upperBound + 1, live: edit.live.lowerBound..<edit.live.upperBound + 1)
      if let next = rest.first, next.base.lowerBound == edit.base.upperBound {
        edit = TokenEdit(base: edit.base.hull(next.base), live: edit.live.hull(rest.removeFirst().live))
      }
    }
    guard let left = image(edit.base.lowerBound - 1), let right = image(edit.base.upperBound), left < right,
      (left + 1..<right).allSatisfy({ origin($0).map(edit.base.contains) ?? true }),
      edit.base.allSatisfy({ image($0).map((left + 1..<right).contains) ?? true })
    else { return nil }
    return left + 1..<right
  }

  /// Two changes of the same tokens count once if they are one change, or if one side made the other's and went further.
  /// One atom for one atom is a conflict of its own. Anything else is a conflict of whole lines.
  func reconcile(_ edit: TokenEdit, with tokens: Range<Int>) -> Splice? {
    var (edit, theirs) = (edit, tokens)
    if live.ids[edit.live] == incoming.ids[theirs] { return replacing(theirs, with: edit) }
    // A comma or semicolon that only one of them ends in is no part of the matter.
    if let last = theirs.last, incoming.isDecoration(last), edit.live.last.map(live.isDecoration) != true,
      live.ids[edit.live].first != incoming.ids[last] || theirs.count > 1
    {
      theirs.removeLast()
      if live.ids[edit.live] == incoming.ids[theirs] { return replacing(theirs, with: edit) }
    } else if let a = edit.base.last, let b = edit.live.last, base.isDecoration(a), base.ids[a] == live.ids[b],
      image(a) == nil
    {
      edit = TokenEdit(base: edit.base.dropLast(), live: edit.live.dropLast())
    }
    guard !edit.live.isEmpty, !theirs.isEmpty else { return nil }
    var splice = Splice(incoming: incoming.range(of: theirs), live: live.range(of: edit.live))
    let (old, mine, other) = (base.atoms(edit.base), live.atoms(edit.live), incoming.atoms(theirs))
    if Self.goesFurther(mine, than: other, from: old) { return replacing(theirs, with: edit) }
    splice.isSuperseded = Self.goesFurther(other, than: mine, from: old)
    guard splice.isSuperseded || [old, mine, other].allSatisfy({ $0.count == 1 }) else { return nil }
    if !splice.isSuperseded { splice.conflict = base.range(of: edit.base) }
    return splice
  }

  /// Whether `far` has all of `near` in a row, and its other atoms are none that `near` removed.
  private static func goesFurther(_ far: [UInt64], than near: [UInt64], from old: [UInt64]) -> Bool {
    far.count > near.count && far.firstRange(of: near) != nil && Set(old).subtracting(near).isDisjoint(with: far)
  }

  /// For an insertion beside a change of the replacement's, where the two are in different items of a comma list.
  ///
  ///     f(a)   typed   f(a, b)   replaced by   f(a: Int)   gives   f(a: Int, b)
  func besideItems(_ edit: TokenEdit) -> Splice? {
    guard edit.base.isEmpty, let first = edit.live.first, let last = edit.live.last,
      Nesting(ArraySlice(live.text[live.range(of: edit.live)])) == .zero
    else { return nil }
    let (before, after) = (edit.base.lowerBound - 1, edit.base.upperBound)
    // What the replacement has between the nearest tokens that it kept.
    let left = (-1...before).reversed().lazy.compactMap(image).first ?? -1
    let right = (after...base.count).lazy.compactMap(image).first ?? incoming.count
    guard left < right, (left + 1..<right).allSatisfy({ origin($0) == nil }) else { return nil }
    var theirs = left + 1..<right
    if incoming.isComma(theirs.last) && incoming.endsItem(right) { theirs.removeLast() }
    guard !theirs.isEmpty, Nesting(ArraySlice(incoming.text[incoming.range(of: theirs)])) == .zero else { return nil }

    let appends = live.isComma(first) && base.endsItem(after) && anchor(from: after, step: 1) == right
    let prepends = live.isComma(last) && base.startsItem(after: before) && image(before) == left
    if theirs.contains(where: incoming.isComma) && (appends || prepends) {
      let names = { (tokens: Tokens, range: Range<Int>) in
        range.filter { tokens.mark($0) == nil }.map { tokens.ids[$0] }
      }
      guard isUnordered(at: after), Set(names(live, edit.live)).isDisjoint(with: names(incoming, theirs)) else {
        return nil
      }
    }
    let text = live.range(of: edit.live)
    let leading = Splice(incoming: incoming.gap(before: left + 1).prefix(0), live: live.gap(before: first).hull(text))
    let trailing = Splice(incoming: incoming.gap(before: right).end(), live: text.hull(live.gap(before: last + 1)))
    if appends { return Splice(incoming: incoming.range(of: theirs).end(), live: text) }
    if prepends { return Splice(incoming: incoming.range(of: theirs).prefix(0), live: trailing.live) }
    // Here it is the replacement that added items, and the typing goes on with an old one.
    guard image(before) == left, image(after) == right,
      !edit.live.contains(where: { live.mark($0)?.isSeparator == true })
    else { return nil }
    if incoming.isComma(theirs.first) && base.endsItem(after) { return leading }
    return incoming.isComma(theirs.last) && base.startsItem(after: before) ? trailing : nil
  }

  /// Whether a token of the base lies in a list of imported names, or of keys in braces.
  private func isUnordered(at token: Int) -> Bool {
    var depth = 0
    for index in (0..<token).suffix(Lines.reach).reversed() {
      depth += base.mark(index)?.nesting ?? 0
      if depth > 0 && base.mark(index) == UInt8(ascii: "{") {
        return index + 1 < token && !base.text[base.extents[index + 1].start].isDigit
      }
      if base.breaks(before: index) > 0 && (depth > 0 || Lines.importers.contains(base.bytes(index)[...])) {
        return Lines.importers.contains(base.bytes(index)[...])
      }
    }
    return false
  }
}
