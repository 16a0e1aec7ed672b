import CaretText

/// Both sides' changes to the same lines, merged token by token.
struct WordMerge {
  /// Bytes of the live text that take the place of bytes of the replacement.
  struct Splice {
    var incoming: Range<Int>
    var live: Range<Int>
    /// For a conflict of one atom, that atom in the base.
    var conflict: Range<Int>?
    /// Whether it is a part of a word, of which the replacement changed only the case.
    var isInsideWord = false
    /// Whether the replacement's bytes stay, since they have all that was typed and more.
    var isSuperseded = false
  }

  let region: Region
  /// Ascending and disjoint.
  var splices: [Splice]
  /// Whether the last thing on its last line was typed.
  let endsAsTyped: Bool

  /// - Returns: the merge, if the rules allow one; and whether the replacement changed only the look of the lines.
  static func attempt(_ region: Region, in versions: Versions) -> (merge: WordMerge?, incomingIsCosmetic: Bool) {
    let texts = (
      base: versions.base[region.base], live: versions.live[region.live], incoming: versions.incoming[region.incoming]
    )
    return texts.base.withUnsafeBufferPointer { base in
      texts.live.withUnsafeBufferPointer { live in
        texts.incoming.withUnsafeBufferPointer { incoming in
          let words = Words(base: base, live: live, incoming: incoming)
          let isRestyled = words.isOnlyRestyled
          guard words.live.count > 0 else { return (nil, isRestyled) }
          // A new order or case may mean something. Typing adapts to it, or else it is reported.
          let isCosmetic =
            isRestyled && !words.isReordered && !(0..<words.base.count).contains(where: words.isRespelled)
          guard words.incoming.count > 0, let splices = words.splices(isRestyled: isRestyled) else {
            return (nil, isCosmetic)
          }
          let placed = splices.map {
            Splice(
              incoming: $0.incoming.shifted(by: texts.incoming.startIndex),
              live: $0.live.shifted(by: texts.live.startIndex),
              conflict: $0.conflict?.shifted(by: texts.base.startIndex), isInsideWord: $0.isInsideWord,
              isSuperseded: $0.isSuperseded)
          }
          return (
            WordMerge(checking: placed, mayJoin: isRestyled || words.isOnlyRenamed, region, in: versions), isCosmetic
          )
        }
      }
    }
  }

  /// Nil if the splices would glue two words or lines, put code in a comment, or let any out of one.
  ///
  /// - Parameter mayJoin: whether changes of both sides may meet in one path, such as `shop.core.cart` or `img/a.png`.
  ///   Otherwise each path must be one that a side wrote.
  private init?(checking splices: [Splice], mayJoin: Bool, _ region: Region, in versions: Versions) {
    let (base, live, incoming) = (
      versions.base[region.base], versions.live[region.live], versions.incoming[region.incoming]
    )
    var result = ArraySlice<UInt8>()
    var isGlued = false
    func append(_ text: ArraySlice<UInt8>, splitsWord: Bool) {
      if let last = result.last, let first = text.first, last.isASCIIWordByte, first.isASCIIWordByte, !splitsWord {
        isGlued = true
      }
      if result.last?.isSeparator == true && text.first?.isSeparator == true { isGlued = true }
      result += text
    }
    var done = incoming.startIndex
    var wasInWord = false
    for splice in splices {
      guard splice.incoming.lowerBound >= done else { return nil }
      append(incoming[done..<splice.incoming.lowerBound], splitsWord: wasInWord)
      wasInWord = splice.isInsideWord
      append(splice.isSuperseded ? incoming[splice.incoming] : live[splice.live], splitsWord: wasInWord)
      done = splice.incoming.upperBound
    }
    append(incoming[done...], splitsWord: wasInWord)
    guard !isGlued, result.last?.isLineBreak == true else { return nil }

    if !mayJoin || splices.contains(where: { $0.conflict != nil }) {
      let paths = { (text: ArraySlice<UInt8>) in text.split { $0.isWhitespace || $0.nesting != 0 || $0.isSeparator } }
      guard Set(paths(live) + paths(incoming)).isSuperset(of: paths(result)) else { return nil }
    }

    let commented = [base, live, incoming, result].map(Comments.visibleCount)
    let isOneLine = [region.base, region.live, region.incoming].allSatisfy { $0.count == 1 }
    let isAllComment = zip([base, live, incoming, result], commented).allSatisfy { $0.visibleCount == $1 }
    let keepsCode = isOneLine && commented.allSatisfy { $0 > 0 }
    guard isAllComment || keepsCode || commented[3] == commented[1] + commented[2] - commented[0] else { return nil }

    self.region = region
    self.splices = splices
    endsAsTyped = splices.last.map { incoming[$0.incoming.upperBound...].visibleCount == 0 } ?? false
  }
}
