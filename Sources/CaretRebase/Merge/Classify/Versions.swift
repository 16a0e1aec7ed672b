import CaretText

/// The three texts of a merge, lined up.
final class Versions {
  /// One of the two texts that were made from the base.
  enum Side {
    case live, incoming

    var other: Side { self == .live ? .incoming : .live }
  }

  let base: Lines
  let live: Lines
  let incoming: Lines
  private let typing: Alignment
  private let replacing: Alignment

  /// How often the base has each line, and all that it defines, by their fingerprint. Few merges ask.
  private lazy var baseLines = Dictionary(base.all.lazy.map { (self.base[$0].fingerprint, 1) }, uniquingKeysWith: +)
  private(set) lazy var baseDefinitions = Set(
    base.all.lazy.compactMap { NewLines.definition(self.base.content($0))?.fingerprint })
  /// The commonest step of indentation in each text.
  private(set) lazy var steps = (base: base.usualStep, live: live.usualStep, incoming: incoming.usualStep)
  private(set) lazy var seats = (base: Seat.all(in: base), live: Seat.all(in: live), incoming: Seat.all(in: incoming))

  init(typing: TextChange, incoming replacement: TextChange) {
    (base, live, incoming) = (Lines(typing.before), Lines(typing.after), Lines(replacement.after))
    self.typing = Alignment(LinePairs(typing.map, base: base, side: live).pairs(), base: base, side: live)
    replacing = Alignment(LinePairs(replacement.map, base: base, side: incoming).pairs(), base: base, side: incoming)
  }

  func baseHas(_ fingerprint: UInt64) -> Bool { baseLines[fingerprint] != nil }

  func copies(of line: Int) -> Int { baseLines[base[line].fingerprint] ?? 0 }

  /// Whether any of these lines stands only once in the base, so that it is known wherever it turns up.
  func hasUniqueLine(_ lines: Range<Int>) -> Bool { lines.contains { copies(of: $0) == 1 } }

  subscript(side: Side) -> Lines { side == .live ? live : incoming }
  func alignment(_ side: Side) -> Alignment { side == .live ? typing : replacing }

  /// Whether one side changed the indentation of a line of the base, and the other did not change it the same way.
  func isReindented(_ line: Int?, by side: Side, in move: Move?) -> Bool {
    guard let line, !base.isBlank(line), let new = indentation(of: line, on: side, in: move) else { return false }
    return new != base.indentation(line)
      && (new != indentation(of: line, on: side.other, in: move) || isAlikeByChance(line, on: side, in: move))
  }

  /// For a line that both sides indented alike: whether this side did so for a reason that the other lacks. It has steps of
  /// another size, or it alone moved the head that the line lies under.
  func isAlikeByChance(_ line: Int, on side: Side, in move: Move?) -> Bool {
    guard !changesStep(side) else { return true }
    for head in sequence(first: line, next: base.head).dropFirst() {
      let was = base.indentation(head)
      guard let own = indentation(of: head, on: side, in: move),
        let other = indentation(of: head, on: side.other, in: move),
        own == was || own != other
      else { continue }
      return own != was && other == was
    }
    return false
  }

  /// Whether only this side indents in steps of another size, so that its lines equal the other's only by chance.
  func changesStep(_ side: Side) -> Bool {
    let (own, other) = side == .live ? (steps.live, steps.incoming) : (steps.incoming, steps.live)
    return own != nil && own != steps.base && other == steps.base
  }

  /// `move` is the replacement's.
  func indentation(of line: Int, on side: Side, in move: Move?) -> ArraySlice<UInt8>? {
    alignment(side).counterpart(of: line, in: side == .incoming ? move : nil).map(self[side].indentation)
  }
}
