import CaretText

extension Alignment {
  /// What a cut costs, in columns of depth, if no blank line is beside it, and if a closing bracket follows it.
  private static let penalty = (tight: 2, closing: 16)

  /// Puts each insertion or deletion that could lie in several places where a reader would see it, so that a change
  /// which both sides made lies in one place for both.
  ///
  ///     + @test                 @test
  ///     + new() {}    not     + new() {}
  ///       @test               + @test
  ///       old() {}              old() {}
  func slid(_ changes: [LineChange], within whole: Range<Int>) -> [LineChange] {
    var result: [LineChange] = []
    for (index, var change) in changes.enumerated() {
      guard change.base.isEmpty != change.side.isEmpty else {
        result.append(change)
        continue
      }
      let (text, lines) = change.base.isEmpty ? (side, change.side) : (base, change.base)
      let next = index + 1 < changes.count ? changes[index + 1] : nil
      let room = (result.last?.base.upperBound ?? whole.lowerBound)..<(next?.base.lowerBound ?? whole.upperBound)
      let play = play(of: change, within: room)
      if play.count > 1 {
        // Best of all is a place where it becomes one with the next change, or with the last.
        let meetsNext = next?.isEdit == false && change.base.upperBound + play.upperBound == room.upperBound
        let meetsLast = result.last?.isEdit == false && change.base.lowerBound + play.lowerBound == room.lowerBound
        let cheapest = play.reversed().map { ($0, Self.cost(of: lines.shifted(by: $0), in: text)) }.min { $0.1 < $1.1 }
        let distance = meetsNext ? play.upperBound : meetsLast ? play.lowerBound : cheapest?.0 ?? 0
        change.base = change.base.shifted(by: distance)
        change.side = change.side.shifted(by: distance)
      }
      if let last = result.last, !last.isEdit, last.base.upperBound == change.base.lowerBound {
        result.removeLast()
        result += unpaired(LineChange(base: last.base.hull(change.base), side: last.side.hull(change.side)))
      } else {
        result.append(change)
      }
    }
    return result
  }

  /// How many lines up or down a change could lie, inside those lines of the base, and give the same text.
  private func play(of change: LineChange, within room: Range<Int>) -> ClosedRange<Int> {
    guard change.base.isEmpty != change.side.isEmpty else { return 0...0 }
    let (text, lines) = change.base.isEmpty ? (side, change.side) : (base, change.base)
    let above = min(change.base.lowerBound - room.lowerBound, lines.lowerBound, Lines.reach)
    let below = min(room.upperBound - change.base.upperBound, text.count - lines.upperBound, Lines.reach)
    let up = (0..<above).prefix { text[lines.lowerBound - $0 - 1] == text[lines.upperBound - $0 - 1] }
    let down = (0..<below).prefix { text[lines.lowerBound + $0] == text[lines.upperBound + $0] }
    return -up.count...down.count
  }

  /// Lower where both ends lie before a line that is little indented, beside a blank line, and closes nothing.
  private static func cost(of lines: Range<Int>, in text: Lines) -> Int {
    [lines.lowerBound, lines.upperBound].reduce(0) { cost, cut in
      guard let next = text.written(from: cut) else { return cost }
      let isBesideBlank = cut == 0 || text.isBlank(cut - 1) || next > cut
      return cost + text.depth(next) + (isBesideBlank ? 0 : penalty.tight)
        + (text.content(next).first?.nesting == -1 ? penalty.closing : 0)
    }
  }
}
