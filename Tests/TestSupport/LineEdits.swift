/// A small program, and two sides' edits of its lines. Every line has a name of its own (`base3`), and so has every
/// word that a side adds (`typed3`, `theirs3`), so a result can be checked by counting.
package struct LineEdits {
  /// What one side does to a line of the base.
  private struct Fate {
    var isDeleted = false
    var word: String?
    var lineAbove: String?

    var touchesLine: Bool { isDeleted || word != nil }
  }

  package let base: String
  package let live: String
  package let incoming: String
  /// Both sides' edits applied, if an unchanged line lies between every two that are not of one side.
  package let whenApart: String?

  /// - Parameters:
  ///   - isRestyled: whether the replacement may also be reindented, and have its lines in another order.
  ///   - below: gives a number from zero up to its argument.
  package init(isRestyled: Bool, below: (Int) -> Int) {
    var depths = [0]
    for _ in 0..<below(24) { depths.append(below(depths[depths.count - 1] + 2) % 4) }
    let rarity = 4 + below(24)
    let fates = ["typed", "theirs"].map { name in
      depths.indices.map { line in
        switch below(rarity) {
        case 1: Fate(isDeleted: true)
        case 2: Fate(word: "\(name)\(line)")
        case 3: Fate(lineAbove: "\(name)\(line) = make(\(line))")
        default: Fate()
        }
      }
    }
    func lines(_ sides: [[Fate]], step: String = "  ") -> [String] {
      depths.indices.flatMap { line -> [String] in
        let indentation = String(repeating: step, count: depths[line])
        let own = "base\(line) = load(first\(line), \(sides.lazy.compactMap { $0[line].word }.first ?? "second"), last)"
        let all = sides.compactMap { $0[line].lineAbove } + (sides.contains { $0[line].isDeleted } ? [] : [own])
        return all.map { indentation + $0 + "\n" }
      }
    }
    base = lines([]).joined()
    live = lines([fates[0]]).joined()
    let theirs = lines([fates[1]], step: isRestyled ? ["  ", "    ", "\t"][below(3)] : "  ")
    let cut = isRestyled && below(2) == 0 ? below(theirs.count + 1) : 0
    incoming = (theirs[cut...] + theirs[..<cut]).joined()

    // The places between lines that each side's edits touch.
    let touched = fates.map { side in
      Set(side.indices.flatMap { side[$0].touchesLine ? [$0, $0 + 1] : side[$0].lineAbove != nil ? [$0] : [] })
    }
    whenApart = !isRestyled && touched[0].isDisjoint(with: touched[1]) ? lines(fates).joined() : nil
  }
}
