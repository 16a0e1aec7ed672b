import CaretText

/// Where a typed edit goes in the replacement, and whose whitespace stands around it: the replacement's, except where
/// the typing changed it too.
extension Words {
  /// For an edit that clashes with nothing. Nil if the replacement parted its tokens.
  func place(_ edit: TokenEdit) -> Splice? {
    // The commas of a deleted item stay behind in a sort.
    let isParted = edit.live.isEmpty && isReordered
    let images = edit.base.filter { !isParted || base.mark($0)?.isSeparator != true }.compactMap(image)
    guard let first = images.first, let last = images.last else { return insertion(edit) }
    guard zip(images, images.dropFirst()).allSatisfy({ $0 < $1 }),
      (first...last).allSatisfy({ origin($0).map(edit.base.contains) ?? true })
    else { return nil }
    let tokens = first..<last + 1
    guard !edit.live.isEmpty else { return deletion(edit, of: tokens) }
    return insideRespelledWord(edit, image: first) ?? replacing(tokens, with: edit)
  }

  /// Puts what was typed in place of some tokens of the replacement. If either is nothing, so must the other be.
  func replacing(_ tokens: Range<Int>, with edit: TokenEdit) -> Splice {
    guard !tokens.isEmpty else {
      return Splice(incoming: incoming.gap(before: tokens.lowerBound).prefix(0), live: 0..<0)
    }
    var splice = Splice(incoming: incoming.range(of: tokens), live: live.range(of: edit.live))
    if live.blank(before: edit.live.lowerBound) != base.blank(before: edit.base.lowerBound) {
      splice.add(incoming.gap(before: tokens.lowerBound), live.gap(before: edit.live.lowerBound))
    }
    if live.blank(before: edit.live.upperBound) != base.blank(before: edit.base.upperBound) {
      splice.add(incoming.gap(before: tokens.upperBound), live.gap(before: edit.live.upperBound))
    }
    return splice
  }

  /// For an edit that changes only whitespace.
  func respace(_ edit: TokenEdit) -> Splice? {
    let token = edit.base.lowerBound
    // Lines that the replacement broke off would not follow a new indentation.
    if token == 0 && incoming.text.count(where: \.isLineBreak) > base.text.count(where: \.isLineBreak) { return nil }
    guard let place = token == 0 ? 0 : image(token) ?? image(token - 1).map({ $0 + 1 }) else { return nil }
    return Splice(incoming: incoming.gap(before: place), live: live.gap(before: edit.live.lowerBound))
  }

  /// Letters typed in or taken out of a word that only changed its case leave the new case as it is.
  private func insideRespelledWord(_ edit: TokenEdit, image: Int) -> Splice? {
    guard edit.base.count == 1, edit.live.count == 1 else { return nil }
    let (old, mine, theirs) = (
      base.bytes(edit.base.lowerBound), live.bytes(edit.live.lowerBound), incoming.bytes(image)
    )
    guard old != theirs, old.count == theirs.count, (old + mine + theirs).allSatisfy({ $0 < 0x80 }) else { return nil }
    let prefix = zip(old, mine).prefix { $0 == $1 }.count
    let suffix = zip(old[prefix...].reversed(), mine[prefix...].reversed()).prefix { $0 == $1 }.count
    guard prefix + suffix == min(old.count, mine.count) else { return nil }
    return Splice(
      incoming: incoming.extents[image].range.dropFirst(prefix).dropLast(suffix),
      live: live.extents[edit.live.lowerBound].range.dropFirst(prefix).dropLast(suffix), isInsideWord: true)
  }

  /// Nil for an item that lies in no comma list now, since what parts it from the others is not known.
  private func deletion(_ edit: TokenEdit, of tokens: Range<Int>) -> Splice? {
    let nothing = live.gap(before: edit.live.lowerBound).prefix(0)
    // An item that was sorted to another end of its list has its comma on the other side.
    if edit.base.contains(where: { base.mark($0) == UInt8(ascii: ",") && image($0).map(tokens.contains) != true }) {
      if incoming.isComma(tokens.upperBound) {
        return Splice(
          incoming: incoming.range(of: tokens).hull(incoming.gap(before: tokens.upperBound + 1)), live: nothing)
      }
      guard incoming.isComma(tokens.lowerBound - 1) else { return nil }
      return Splice(incoming: incoming.range(of: tokens.lowerBound - 1..<tokens.upperBound), live: nothing)
    }
    let (left, right) = (incoming.gap(before: tokens.lowerBound), incoming.gap(before: tokens.upperBound))
    let remaining = live.blank(before: edit.live.lowerBound)
    let wasLeft = remaining == base.blank(before: edit.base.lowerBound)
    let wasRight = remaining == base.blank(before: edit.base.upperBound)
    guard wasLeft || wasRight else {
      return Splice(incoming: left.hull(right), live: live.gap(before: edit.live.lowerBound))
    }
    let keepsLeft = wasLeft && wasRight ? !right.isEmpty && incoming.breaks(before: tokens.upperBound) == 0 : wasLeft
    return Splice(incoming: incoming.range(of: tokens).hull(keepsLeft ? right : left), live: nothing)
  }

  private func insertion(_ edit: TokenEdit) -> Splice? {
    let (before, after) = (edit.base.lowerBound - 1, edit.base.upperBound)
    let (left, right) = (anchor(from: before, step: -1), anchor(from: after, step: 1))
    let (leading, trailing) = (live.gap(before: edit.live.lowerBound), live.gap(before: edit.live.upperBound))
    guard !edit.live.isEmpty else {
      return left.map { Splice(incoming: incoming.gap(before: $0 + 1).prefix(0), live: 0..<0) }
    }
    // A typed item needs the comma before it.
    if base.isComma(before) && live.isComma(edit.live.last) && image(before) == nil,
      !incoming.isComma(left.map { $0 + 1 })
    {
      return nil
    }
    let text = live.range(of: edit.live)
    let keepsBlankAfter = live.blank(before: edit.live.upperBound) == base.blank(before: after)
    let keepsBlankBefore = live.blank(before: edit.live.lowerBound) == base.blank(before: before + 1)
    let isOwnLine = live.breaks(before: edit.live.lowerBound) > 0 && live.breaks(before: edit.live.upperBound) > 0
    // Between two like blanks it stays where a caret would: with a word on its left, else with one on its right.
    let prefersRight =
      keepsBlankBefore
      && (!keepsBlankAfter
        || (before >= 0 && base.mark(before) != nil && after < base.count && base.mark(after) == nil))
    // A mark that a formatter put at this place: typing goes inside its parenthesis, and before its comma.
    let decoration = left.flatMap {
      origin($0 + 1) == nil && incoming.isDecoration($0 + 1) ? incoming.mark($0 + 1) : nil
    }
    if let right, keepsBlankBefore, !isOwnLine, prefersRight || left == nil || decoration == UInt8(ascii: "(") {
      return Splice(incoming: incoming.gap(before: right).end(), live: text.hull(trailing))
    }
    if let left, keepsBlankAfter, !isOwnLine || decoration?.isSeparator == true {
      return Splice(incoming: incoming.gap(before: left + 1).prefix(0), live: leading.hull(text))
    }
    if let right, keepsBlankAfter, !isOwnLine, left == nil {
      return Splice(incoming: incoming.gap(before: right).prefix(0), live: leading.hull(text))
    }
    guard let place = left.map({ $0 + 1 }) ?? right else { return nil }
    return Splice(incoming: incoming.gap(before: place), live: leading.hull(trailing))
  }
}

extension WordMerge.Splice {
  fileprivate mutating func add(_ theirs: Range<Int>, _ mine: Range<Int>) {
    incoming = incoming.hull(theirs)
    live = live.hull(mine)
  }
}
