import CaretText

/// The texts that a document's file has held, each with what was typed on it.
///
///     disk       main ─────────┐  branch ───────┐  main
///     document   main … typed ─┴▶ merged … more ┴▶ typed and more
///                ╰─── stay ───╯  ╰──── stay ───╯
struct FilePast {
  /// The time during which the file held one text.
  struct Stay {
    let disk: Snapshot
    /// The document at the start. It differs from `disk` by the unsaved typing that was merged into that.
    let arrival: Snapshot
    /// Whether `arrival` holds text of an earlier file that was only kept around a conflict.
    var hasLeftovers = false
    /// The document at the end; for a save, the text that was written.
    var departure: Snapshot
    /// If a save ended it: the last revision that was written.
    var savedThrough: Int?
    /// Whether `disk` holds typing that a stale write has since made unsaved again.
    var isOvertaken = false

    init(disk: Snapshot, arrival: Snapshot) {
      self.disk = disk
      self.arrival = arrival
      departure = arrival
    }

    var hasTyping: Bool { !arrival.text.isIdentical(to: departure.text) }
  }

  /// Beyond this many stays, or this many bytes of their texts, those that matter least are forgotten.
  private static let stayLimit = 64
  private static let byteLimit = 64 << 20

  /// Oldest first. The last is the present one, whose `departure` is not set yet.
  private(set) var stays: [Stay] = []

  /// The last revision that each save wrote, oldest first.
  var saves: [Int] { stays.compactMap(\.savedThrough) }

  /// Ends the present stay, and starts `next`.
  mutating func begin(_ next: Stay, after departure: Snapshot, savedThrough: Int? = nil) {
    if !stays.isEmpty {
      stays[stays.count - 1].departure = departure
      stays[stays.count - 1].savedThrough = savedThrough
    }
    stays.append(next)
    while stays.count > 3 && (stays.count > Self.stayLimit || footprint > Self.byteLimit) { forgetOne() }
  }

  /// A writer did not see the last `count` texts.
  mutating func overtake(last count: Int) {
    for index in stays.indices.suffix(count) { stays[index].isOvertaken = true }
  }

  /// At most: the texts share what they have in common.
  private var footprint: Int { stays.reduce(0) { $0 + $1.disk.text.count } }

  /// Joins two old saves in a row, or else drops the oldest text. If nothing is saved, one with no typing goes first.
  /// So the latest texts stay, which a tool at work may have read, and so do those since the last save.
  private mutating func forgetOne() {
    let inner = stays.indices.dropFirst().dropLast()
    let older = inner.prefix { $0 < stays.count / 2 }
    if let index = older.first(where: { stays[$0 - 1].savedThrough != nil && stays[$0].savedThrough != nil }) {
      let later = stays.remove(at: index)
      stays[index - 1].departure = later.departure
      stays[index - 1].savedThrough = later.savedThrough
    } else {
      stays.remove(at: saves.isEmpty ? inner.first { !stays[$0].hasTyping } ?? 0 : 0)
    }
  }
}
