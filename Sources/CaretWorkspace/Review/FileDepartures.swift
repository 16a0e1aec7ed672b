import CaretText

/// The texts that a file has left since it was last saved. When it returns to one, as from another branch, nobody
/// wants the other side of the conflicts that it made meanwhile.
struct FileDepartures {
  private static let limit = 16

  /// Each with the id of the first hunk that began after it.
  private var departures: [(text: Rope, firstID: Int)] = []

  /// The file goes from `old` to `new`. Gives the first id of those that began since it last held `new`, if it did.
  mutating func note(from old: Rope?, to new: Rope, nextID: Int) -> Int? {
    if let index = departures.firstIndex(where: { $0.text == new }) {
      defer { departures.removeSubrange(index...) }
      return departures[index].firstID
    }
    if let old { departures = departures.prefix(1) + departures.dropFirst().suffix(Self.limit) + [(old, nextID)] }
    return nil
  }
}
