extension Scene {
  /// For each row, the text from the first to the last of what it shows.
  package var stretches: [Range<Int>] { rows.map(\.reach) }
}
