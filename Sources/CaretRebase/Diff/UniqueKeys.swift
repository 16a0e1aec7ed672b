/// Finds the keys that each of two texts has exactly once.
struct UniqueKeys {
  private struct Slot {
    var check: UInt32 = 0
    var old = Slot.none
    var new = Slot.none

    static var none: Int32 { -1 }
    static var many: Int32 { -2 }
  }

  /// A key that finds no room within this many slots is left out, so that no choice of keys makes a lookup long.
  private static var longestProbe: Int { 32 }

  private var slots: [Slot]
  private var filled: [Int32] = []
  private let shift: UInt64

  init(expecting count: Int) {
    let bits = Int.bitWidth - (count + count / 2 + 8).leadingZeroBitCount
    slots = Array(repeating: Slot(), count: 1 << bits)
    shift = UInt64(64 - bits)
    filled.reserveCapacity(count)
  }

  /// Add the old text's keys first, in order.
  @inline(__always) mutating func add(_ key: UInt64, old index: Int) {
    guard let slot = slot(for: key) else { return }
    if slots[slot].old == Slot.none {
      slots[slot] = Slot(check: UInt32(truncatingIfNeeded: key &>> 8), old: Int32(truncatingIfNeeded: index))
      filled.append(Int32(truncatingIfNeeded: slot))
    } else {
      slots[slot].old = Slot.many
    }
  }

  @inline(__always) mutating func add(_ key: UInt64, new index: Int) {
    guard let slot = slot(for: key), slots[slot].old >= 0 else { return }
    slots[slot].new = slots[slot].new == Slot.none ? Int32(truncatingIfNeeded: index) : Slot.many
  }

  /// In the order of the old text.
  var pairs: [Matching.Pair] {
    filled.compactMap {
      let slot = slots[Int($0)]
      return slot.old >= 0 && slot.new >= 0 ? (Int(slot.old), Int(slot.new)) : nil
    }
  }

  @inline(__always) private func slot(for key: UInt64) -> Int? {
    let home = Int(truncatingIfNeeded: key &>> shift)
    for probe in 0..<Self.longestProbe {
      let index = (home &+ probe) & (slots.count &- 1)
      if slots[index].old == Slot.none || slots[index].check == UInt32(truncatingIfNeeded: key &>> 8) { return index }
    }
    return nil
  }
}
