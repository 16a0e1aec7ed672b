import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// A file that nobody has open, and the hunks that are kept for it.
package struct ClosedFile: Sendable {
  let location: Location
  /// What its last opener said that it is in.
  let charset: Charset?
  /// For `KeptHunks(joining:)`, which may take several diffs and so waits until they are needed.
  let parts: [KeptHunks]

  var size: Int { parts.last?.text.count ?? 0 }

  /// As `caret/allHunks` lists it, with the hunks that opening it would give. Nil if there is none, or no file.
  /// It reads the file.
  func listing(of kinds: [Hunk.Kind], _ encoding: PositionEncoding) -> JSON? {
    let kept = KeptHunks(joining: parts)
    guard kept.items.contains(where: { kinds.contains($0.kind) }), let path = FileURI.path(of: location.uri),
      Disk.Stamp(path) != nil
    else { return nil }
    let text = (try? TextFile(reading: path, as: Decoding(named: charset))).map { Rope($0.text) } ?? kept.text
    let hunks = kept.carried(onto: text).hunks.filter { kinds.contains($0.kind) }
    return JSON(listing: hunks, in: text, uri: location.uri, isOpen: false, encoding)
  }

  /// The same for each file that the journal has hunks of. One that cannot be read there is left out.
  package static func listings(
    in store: JournalStore, except skipped: Set<Location> = [], of kinds: [Hunk.Kind] = Hunk.Kind.allCases,
    _ encoding: PositionEncoding = .utf16
  ) throws -> [JSON] {
    try store.pathsWithHunks().compactMap { path in
      let location = Location(FileURI.uri(forPath: path))
      guard !skipped.contains(location), let stored = try? store.hunks(of: path) else { return nil }
      return ClosedFile(location: location, charset: try store.namedCharset(of: path), parts: [KeptHunks(stored)])
        .listing(of: kinds, encoding)
    }
  }
}
