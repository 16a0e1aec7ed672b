import CaretText

/// The texts that a view has killed, for yanking back.
struct KillRing: Sendable {
  /// Beyond either limit the oldest entries go. The newest always stays.
  private static let entryLimit = 120
  private static let byteLimit = 8 << 20

  /// Oldest first. Each holds one piece for each selection that killed.
  private var entries: [[[UInt8]]] = []
  private var sizes: [Int] = []
  /// How many entries before the newest the next yank takes.
  private var depth = 0

  var isEmpty: Bool { entries.isEmpty }
  var footprint: Int { sizes.reduce(0, +) }

  /// Starts an entry, or with `joining` adds to the newest: in front, for a backward kill.
  mutating func add(_ pieces: [[UInt8]], joining direction: Direction?) {
    let size = pieces.reduce(0) { $0 + $1.count + MemoryLayout<[UInt8]>.stride }
    if let direction, let last = entries.indices.last, entries[last].count == pieces.count,
      sizes[last] + size <= documentSizeLimit
    {
      for (index, piece) in pieces.enumerated() {
        entries[last][index].insert(contentsOf: piece, at: direction == .forward ? entries[last][index].count : 0)
      }
      sizes[last] += size
    } else {
      entries.append(pieces)
      sizes.append(size)
    }
    depth = 0
    while entries.count > Self.entryLimit || (entries.count > 1 && footprint > Self.byteLimit) {
      entries.removeFirst()
      sizes.removeFirst()
    }
  }

  /// What to yank at `carets` carets, from the entry `older` places before the current one: a piece for each if as
  /// many selections killed it, else all its pieces as lines of one text. The ring must not be empty.
  func pieces(for carets: Int, older: Int, lineEnding: () -> LineEnding) -> [ArraySlice<UInt8>] {
    let entry = entries[entries.count - 1 - depth(older: older)]
    if entry.count == carets || entry.count == 1 { return entry.map { $0[...] } }
    return [ArraySlice(entry.joined(separator: lineEnding().bytes))]
  }

  /// Makes an older entry the current one, going round to the newest after the oldest.
  mutating func rotate(by older: Int) { depth = depth(older: older) }

  /// `older` may be negative.
  private func depth(older: Int) -> Int { ((depth + older) % entries.count + entries.count) % entries.count }
}
