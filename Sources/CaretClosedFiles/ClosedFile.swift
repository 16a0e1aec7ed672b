import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// A file that nobody has open, and the hunks that are kept for it.
package struct ClosedFile: Sendable {
  /// The hunks that opening it would give, and the text that they lie in.
  package typealias Listing = (location: Location, text: Rope, hunks: [Hunk])

  package let location: Location
  /// What its last opener said that it is in.
  package let charset: Charset?
  /// Roughly the bytes that it keeps alive.
  package let size: Int
  /// For `KeptHunks(joining:)`. They may take several diffs, and so wait until they are needed.
  package let parts: @Sendable () -> [KeptHunks]

  package init(location: Location, charset: Charset?, size: Int, parts: @escaping @Sendable () -> [KeptHunks]) {
    (self.location, self.charset, self.size, self.parts) = (location, charset, size, parts)
  }

  /// Nil if there is no such hunk, or no file. It reads the file.
  package func listing(of kinds: [Hunk.Kind]) -> Listing? {
    let kept = KeptHunks(joining: parts())
    guard kept.items.contains(where: { kinds.contains($0.kind) }), let path = FileURI.path(of: location.uri),
      Disk.Stamp(path) != nil
    else { return nil }
    let text = (try? TextFile(reading: path, as: Decoding(named: charset))).map { Rope($0.text) } ?? kept.text
    let hunks = kept.carried(onto: text).hunks.filter { kinds.contains($0.kind) }
    return hunks.isEmpty ? nil : (location, text, hunks)
  }

  /// Each file that the journal has hunks of. One that cannot be read there is left out.
  package static func all(in store: JournalStore, except skipped: Set<Location> = []) throws -> [ClosedFile] {
    try Set(store.pathsWithHunks() + store.pathsWithUnseenSteps(limit: mostChanged)).sorted().compactMap { path in
      let location = Location(FileURI.uri(forPath: path))
      guard !skipped.contains(location), let review = try? ClosedReview(of: path, in: store) else { return nil }
      return ClosedFile(location: location, charset: try store.namedCharset(of: path), size: 0) { [review.hunks()] }
    }
  }

  /// Of the files that changed while they were closed, only so many are listed.
  private static let mostChanged = 200
}
