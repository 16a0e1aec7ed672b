import CaretText

/// Whether each typed edit may be carried into the replacement.
extension Words {
  typealias Splice = WordMerge.Splice

  /// How many tokens around an edit count as its line, however long that is.
  private static let lineReach = 64
  /// A quoted text with no blank and at most this many tokens is one atom.
  private static let longestLiteral = 12
  private static let connectives = Lines.words("& | and or")
  private static let operators = connectives.union(Lines.words("= ! < > not unless"))
  private static let conditions = Lines.words("& | assert elif elsif if return unless until while")
  /// What these mean in a literal depends on its quotes and its prefix.
  private static let quoteSensitive = Array("\"'`${\\".utf8)

  /// In the order of the replacement; nil if any edit cannot be carried.
  func splices(isRestyled: Bool) -> [Splice]? {
    let edits = edits()
    // Typing cannot be placed in text that was both shuffled and cut.
    guard isRestyled || !isReordered || !(0..<base.count).contains(where: isRemoved) else { return nil }
    // Nor can the replacement's changes be carried into lines that were typed anew.
    let isLightlyEdited = 2 * edits.reduce(0) { $0 + $1.base.count } <= base.count || isOnlyRenamed
    guard !edits.contains(where: needsRemovedParenthesis), !needsRemovedBackslash else { return nil }
    var splices: [Splice] = []
    var rest = edits[...]
    var floor = 0
    while var edit = rest.popFirst() {
      if edit.base.isEmpty && edit.live.isEmpty {
        guard let splice = respace(edit) else { return nil }
        splices.append(splice)
      } else if !clashes(edit) {
        guard isRestyled || (survives(lineOf: edit) && isLightlyEdited), !sharesLiteral(edit), !repeatsItem(edit),
          !joinsChangedCondition(edit), let splice = place(edit)
        else { return nil }
        splices.append(splice)
      } else if let splice = besideItems(edit), survives(lineOf: edit) {
        splices.append(splice)
      } else {
        guard let theirs = widen(&edit, floor: floor, absorbing: &rest), let splice = reconcile(edit, with: theirs)
        else { return nil }
        splices.append(splice)
      }
      floor = edit.base.upperBound
    }
    return splices.sorted {
      ($0.incoming.lowerBound, $0.incoming.upperBound) < ($1.incoming.lowerBound, $1.incoming.upperBound)
    }
  }

  /// Whether an edit adds an item that the replacement added to the same list, at another place.
  private func repeatsItem(_ edit: TokenEdit) -> Bool {
    guard edit.base.isEmpty, live.isComma(edit.live.first) || live.isComma(edit.live.last) else { return false }
    let item = edit.live.filter { !live.isComma($0) }.map { live.ids[$0] }
    guard !item.isEmpty, let place = anchor(from: edit.base.lowerBound - 1, step: -1) else { return false }
    return incoming.list(around: place + 1).contains { start in
      isAdded(start) && incoming.ids[start...].starts(with: item)
        && (incoming.startsItem(after: start - 1) || incoming.isComma(start + item.count))
        && incoming.endsItem(start + item.count)
    }
  }

  /// Whether an edit adds a clause to a condition in which the replacement changed an operator.
  private func joinsChangedCondition(_ edit: TokenEdit) -> Bool {
    let has = { (tokens: Tokens, indices: [Int], words: Set<ArraySlice<UInt8>>) in
      indices.contains { words.contains(tokens.bytes($0)[...]) }
    }
    return has(live, Array(edit.live), Self.connectives)
      && has(live, Array(live.line(around: edit.live.lowerBound, reach: Self.lineReach)), Self.conditions)
      && (has(base, (0..<base.count).filter(isRemoved), Self.operators)
        || has(incoming, (0..<incoming.count).filter(isAdded), Self.operators))
  }

  /// Whether an edit stands just outside parentheses that the replacement removed: `(a + b) * 2` is not `a + b * 2`.
  private func needsRemovedParenthesis(_ edit: TokenEdit) -> Bool {
    let isRemoved = { (token: Int, mark: Unicode.Scalar) in
      image(token) == nil && base.mark(token) == UInt8(ascii: mark)
    }
    return !edit.live.isEmpty && !Comments.fills(ArraySlice(live.text[live.range(of: edit.live)]))
      && (isRemoved(edit.base.lowerBound - 1, ")") || isRemoved(edit.base.upperBound, "("))
  }

  /// Whether lines were typed among lines that the replacement no longer continues with a backslash.
  private var needsRemovedBackslash: Bool {
    live.text.count(where: \.isLineBreak) > base.text.count(where: \.isLineBreak)
      && (0..<base.count).contains { image($0) == nil && base.mark($0) == UInt8(ascii: "\\") }
  }

  /// Whether the replacement changed an edit's tokens, or any that touch them, or inserted at the same place.
  private func clashes(_ edit: TokenEdit) -> Bool {
    let (before, after) = (edit.base.lowerBound - 1, edit.base.upperBound)
    if edit.base.contains(where: isRemoved) { return true }
    let images = edit.base.compactMap(image)
    guard let first = images.min(), let last = images.max() else {
      let (left, right) = (anchor(from: before, step: -1), anchor(from: after, step: 1))
      if let left, let right, left < right, (left + 1..<right).allSatisfy({ origin($0) == nil }) {
        if (left + 1..<right).contains(where: isAdded) { return true }
        // Both added the same comma.
        let isLastComma = edit.live.count == 1 || right == incoming.count
        if isLastComma, let first = edit.live.first, incoming.ids[left + 1..<right].contains(live.ids[first]) {
          return true
        }
      }
      if live.isAttached(edit.live.lowerBound) && left != nil && endsRemovedCall(before) { return true }
      return (left == nil && (right == nil || live.isAttached(edit.live.lowerBound)))
        || (right == nil && live.isAttached(edit.live.upperBound))
        || left.map { live.isAttached(edit.live.lowerBound) && incoming.isAttached($0 + 1) && isAdded($0 + 1) } == true
        || right.map { live.isAttached(edit.live.upperBound) && incoming.isAttached($0) && isAdded($0 - 1) } == true
    }
    return (first...last).contains(where: isAdded)
      || (base.isAttached(before + 1) && isRemoved(before) && !isParenthesis(base, before))
      || (base.isAttached(after) && isRemoved(after) && !isParenthesis(base, after))
      || (incoming.isAttached(first) && isAdded(first - 1) && !isParenthesis(incoming, first - 1))
      || (incoming.isAttached(last + 1) && isAdded(last + 1) && !isParenthesis(incoming, last + 1))
      || ((edit.live.isEmpty || edit.base.contains(where: base.isComma)) && (isAdded(first - 1) || isAdded(last + 1)))
      || (edit.live.isEmpty && (anchor(from: before, step: -1) == nil || anchor(from: after, step: 1) == nil))
      || (edit.base.count > 1 && !edit.live.isEmpty && edit.base.contains(where: isRespelled))
  }

  /// Whether a token closes a call of which only the brackets are left, so that it is another call's.
  private func endsRemovedCall(_ token: Int) -> Bool {
    guard token >= 0, base.mark(token)?.nesting == -1, let opener = base.opener(of: token), opener > 0 else {
      return false
    }
    return (opener - 1..<token).allSatisfy { base.mark($0) != nil || image($0) == nil } && isRemoved(opener - 1)
      && (opener + 1..<token).contains(where: isRemoved)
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

  /// Whether most of the line that an edit lies in is still there.
  private func survives(lineOf edit: TokenEdit) -> Bool {
    let ends =
      edit.base.isEmpty
      ? [edit.base.lowerBound - 1, edit.base.lowerBound] : [edit.base.lowerBound, edit.base.upperBound - 1]
    return ends.filter((0..<base.count).contains).allSatisfy { token in
      let line = base.line(around: token, reach: Self.lineReach)
      return 2 * line.count(where: isRemoved) < line.count
    }
  }

  /// Whether an edit lies in quotes that the replacement changed too: in a short literal, anything; in any, the kind
  /// of quote or the prefix, if what was typed depends on them.
  private func sharesLiteral(_ edit: TokenEdit) -> Bool {
    guard base.count > 0 else { return false }
    let isQuote = { (tokens: Tokens, index: Int) in tokens.mark(index).map(Folding.quote) == UInt8(ascii: "\"") }
    let line = base.line(around: min(edit.base.lowerBound, base.count - 1), reach: Self.lineReach)
    var next = line.lowerBound
    for open in line where open >= next {
      guard let token = base.closingQuote(of: open) else { continue }
      next = token + 1
      let literal = open..<next
      guard literal.cuts(edit.base), !edit.base.encloses(literal), let first = image(open), let last = image(token)
      else { continue }
      let isSensitive =
        edit.live.contains { live.mark($0).map(Self.quoteSensitive.contains) == true }
        || edit.base.contains { isQuote(base, $0) }
      let prefix = { (tokens: Tokens, quote: Int) in
        tokens.isAttached(quote) && tokens.mark(quote - 1) == nil ? tokens.ids[quote - 1] : nil
      }
      if isSensitive && (incoming.mark(first) != base.mark(open) || prefix(incoming, first) != prefix(base, open)) {
        return true
      }
      let isShort = literal.count <= Self.longestLiteral && literal.dropFirst().allSatisfy(base.isAttached)
      if isShort && (literal.contains(where: isRemoved) || (first < last && (first..<last).contains(where: isAdded))) {
        return true
      }
    }
    return false
  }
}
