import CaretText

/// The tokens of one region in the three texts, and what each side did to those of the base.
struct Words {
  /// Tokens of the base, and the tokens that the live text has in their place. If both are empty, only the whitespace
  /// at that place changed.
  struct TokenEdit {
    var base: Range<Int>
    var live: Range<Int>
  }

  let base: Tokens
  let live: Tokens
  let incoming: Tokens
  /// Whether the replacement has the words in another order.
  let isReordered: Bool
  /// From the base to the replacement.
  private let matching: Matching

  init(base: ByteView, live: ByteView, incoming: ByteView) {
    self.base = Tokens(base, keepingWhole: [])
    self.live = Tokens(live, keepingWhole: [])
    self.incoming = Tokens(incoming, keepingWhole: [])
    var matching = Matching(old: self.base, new: self.incoming)
    matching.run()
    matching.attachSeparators()
    self.matching = matching
    let images = zip(matching.forward, matching.old.extents).filter { $0 >= 0 && !$1.isLoneMark }.map(\.0)
    isReordered = zip(images, images.dropFirst()).contains { $0 > $1 }
  }

  /// Where a token of the base is in the replacement. The two ends of the region count as tokens that stay.
  func image(_ token: Int) -> Int? {
    if token < 0 || token >= base.count { return token < 0 ? -1 : incoming.count }
    return matching.forward[token] < 0 ? nil : Int(matching.forward[token])
  }

  func origin(_ token: Int) -> Int? {
    if token < 0 || token >= incoming.count { return token < 0 ? -1 : base.count }
    return matching.backward[token] < 0 ? nil : Int(matching.backward[token])
  }

  /// Whether the replacement removed a token of the base, and not only as a formatter would.
  func isRemoved(_ token: Int) -> Bool { image(token) == nil && !base.isDecoration(token) }
  func isAdded(_ token: Int) -> Bool { origin(token) == nil && !incoming.isDecoration(token) }

  var isOnlyRestyled: Bool {
    !(0..<base.count).contains(where: isRemoved) && !(0..<incoming.count).contains(where: isAdded)
  }

  /// Whether the replacement changed the case or the normalization of a word.
  func isRespelled(_ token: Int) -> Bool {
    base.mark(token) == nil && image(token).map { incoming.ids[$0] != base.ids[token] } == true
  }

  /// Whether the replacement did no more than a formatter, but for putting one word in place of another.
  var isOnlyRenamed: Bool {
    let (removed, added) = ((0..<base.count).filter(isRemoved), (0..<incoming.count).filter(isAdded))
    return removed.count == added.count
      && zip(removed, added).allSatisfy {
        base.mark($0) == nil && incoming.mark($1) == nil && image($0 - 1) == $1 - 1
      }
  }

  /// What was typed, in order, each widened to whole atoms.
  func edits() -> [TokenEdit] {
    var edits: [TokenEdit] = []
    var previous: Matching.Pair = (-1, -1)
    let anchors = typingAnchors()
    for anchor in anchors + [(base.count, live.count)] {
      let edit = TokenEdit(base: previous.old + 1..<anchor.old, live: previous.new + 1..<anchor.new)
      previous = anchor
      if !edit.base.isEmpty || !edit.live.isEmpty || base.blank(before: anchor.old) != live.blank(before: anchor.new) {
        edits.append(edit)
      }
    }
    return edits
  }

  /// The tokens that typing left alone. One that is part of an atom that was typed in does not count.
  private func typingAnchors() -> [Matching.Pair] {
    var typing = Matching(old: base, new: live)
    typing.run()
    let pairs = (0..<base.count).compactMap { index -> Matching.Pair? in
      let partner = Int(typing.forward[index])
      return partner >= 0 && base.bytes(index) == live.bytes(partner) ? (index, partner) : nil
    }
    var anchors: [Matching.Pair] = []
    var atom: [Matching.Pair] = []
    for pair in Matching.longestChain(of: pairs) {
      if let last = atom.last, last != (pair.old - 1, pair.new - 1) { atom = [] }
      let continues = (base.continuesAtom(pair.old), live.continuesAtom(pair.new))
      guard atom.isEmpty ? continues == (false, false) : continues == (true, true) else {
        atom = []
        continue
      }
      atom.append(pair)
      if !base.continuesAtom(pair.old + 1) && !live.continuesAtom(pair.new + 1) {
        anchors += atom
        atom = []
      }
    }
    return anchors
  }
}

extension Matching {
  /// Lets each comma and semicolon go with the token before it, or else with none. A sort leaves them anywhere.
  fileprivate mutating func attachSeparators() {
    for index in 1..<max(1, old.count) where old.mark(index)?.isSeparator == true && forward[index - 1] >= 0 {
      let next = Int(forward[index - 1]) + 1
      if areEqual(index, next) {
        pair(index, next)
      } else if forward[index] < next || (next..<Int(forward[index])).contains(where: { backward[$0] >= 0 }) {
        release(index)
      }
    }
  }
}
