import CaretClosedFiles
import CaretStorage
import CaretWorkspace

/// Keeps in memory the hunks of closed files that the journal does not record.
final class HunkShelf: Listener {
  /// Beyond this many files, or bytes of their texts, those that were closed first are forgotten.
  private static let fileLimit = 1000
  private static let byteLimit = 256 << 20

  private unowned let server: Server
  /// Oldest first.
  private(set) var files: [ClosedFile] = []
  /// Where the files of open documents were renamed to.
  private var newLocations: [DocumentID: Location] = [:]

  init(server: Server) { self.server = server }

  func hear(_ events: [Event]) {
    for event in events {
      switch event {
      case .fileRenamed(let document, let location):
        newLocations[document.id] = location
        shelve(document, at: location, isClosing: false)
      case .documentClosed(let document):
        let renamed = newLocations.removeValue(forKey: document.id)
        guard let path = server.files[document]?.file.place.path else { continue }
        let location = renamed.flatMap { server.lookout.stamp(of: path) == nil ? $0 : nil } ?? document.location
        files.removeAll { $0.location == location }
        if server.journaling.path(of: document) == nil { shelve(document, at: location, isClosing: true) }
      default: break
      }
    }
  }

  func take(at location: Location) -> ClosedFile? {
    files.firstIndex { $0.location == location }.map { files.remove(at: $0) }
  }

  /// Ends the change hunks of all.
  func keepChanges() {
    files = files.map { file in
      ClosedFile(location: file.location, charset: file.charset, size: file.size) {
        file.parts().map { $0.keepingChanges { _ in true } }
      }
    }
  }

  private func shelve(_ document: Document, at location: Location, isClosing: Bool) {
    files.removeAll { $0.location == location }
    guard let parts = document.hunksToKeep(isClosing: isClosing) else { return }
    let charset = server.files[document]?.file.namedCharset
    files.append(ClosedFile(location: location, charset: charset, size: document.text.count, parts: parts))
    while files.count > Self.fileLimit || files.reduce(0, { $0 + $1.size }) > Self.byteLimit { files.removeFirst() }
  }
}

extension Server {
  /// Gives a new document the hunks that its file had, and goes on with `next`. A journal that cannot be read has none.
  func restoreHunks(of document: Document, then next: @escaping () throws -> Reply) throws -> Reply {
    let shelved = hunkShelf.take(at: document.location)
    let (path, journal) = (journaling.path(of: document), journaling.link.journal)
    guard shelved != nil || path != nil else { return try next() }
    let (then, saved) = (document.snapshot, document.saved?.text)
    return .after(cost: nil) { () -> KeptHunks.Carried? in
      let stored = { () -> KeptHunks? in
        guard let path, let journal else { return nil }
        let review = try? journal.read { store in
          defer { try? store.markStepsSeen(of: path) }
          return try ClosedReview(of: path, in: store)
        }
        return (review ?? nil)?.hunks()
      }
      return (shelved.map { KeptHunks(joining: $0.parts()) } ?? stored())?.carried(onto: then.text, saved: saved)
    } then: { [self] carried in
      let finish = { [self] in
        journaling.beginStoringHunks(of: document, hadAny: carried != nil)
        return try next()
      }
      guard let carried else { return try finish() }
      let cost = document.revision == then.revision ? 0 : document.text.count
      return update(document, cost: cost, { $0.restore(carried, from: then) }, then: finish)
    }
  }
}
