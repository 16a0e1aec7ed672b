import CaretStorage
import CaretSystem
import CaretWorkspace

/// Keeps the conflicts and `undone` hunks of a file from one of its documents to the next: in the journal, or
/// in memory where that does not record the file.
final class HunkKeeper: Listener {
  /// Beyond this many files, or bytes of their texts, those that were closed first are forgotten.
  private static let fileLimit = 1000
  private static let byteLimit = 256 << 20

  private unowned let server: Server
  /// Oldest first.
  private(set) var shelf: [ClosedFile] = []
  /// For each document that has got its earlier hunks: the ids of those that the journal holds, and 0 for any that the
  /// document does not have.
  private var stored: [DocumentID: [Int]] = [:]
  /// The generation of each one's hunks when they were last looked at.
  private var generations: [DocumentID: Int] = [:]
  /// Where the files of open documents were renamed to.
  private var newLocations: [DocumentID: Location] = [:]

  init(server: Server) { self.server = server }

  func hear(_ events: [Event]) {
    for event in events {
      switch event {
      case .fileRenamed(let document, let location):
        newLocations[document.id] = location
        shelve(document, at: location)
      case .committed(let document, _, _) where generations[document.id] != document.review.generation:
        store(document, ifSame: false)
      case .reviewed(let document): store(document, ifSame: true)
      case .documentClosed(let document):
        server.journaling.returnToFormerName(document.id)
        store(document, ifSame: true)
        stored[document.id] = nil
        generations[document.id] = nil
        shelveOnClosing(document)
      default: break
      }
    }
  }

  /// A save makes the end of a hunk final.
  func noticeSave(of document: Document) { store(document, ifSame: false) }

  /// Gives a new document the hunks that its file had, and goes on with `next`.
  func restore(_ document: Document, then next: @escaping () throws -> Reply) throws -> Reply {
    if let index = shelf.firstIndex(where: { $0.location == document.location }) {
      return try restore(shelf.remove(at: index).parts, to: document, then: next)
    }
    return try server.journaling.loadHunks(of: document) { [self] in
      try restore($0.map { [KeptHunks($0)] } ?? [], to: document, then: next)
    }
  }

  private func restore(_ parts: [KeptHunks], to document: Document, then next: @escaping () throws -> Reply) throws
    -> Reply
  {
    guard !parts.isEmpty else {
      stored[document.id] = []
      store(document, ifSame: false)
      return try next()
    }
    let then = document.snapshot
    let saved = document.saved?.text
    let carry: @Sendable () -> KeptHunks.Carried = { KeptHunks(joining: parts).carried(onto: then.text, saved: saved) }
    let cost = parts.reduce(then.text.count) { $0 + $1.text.count }
    return .after(cost: cost, carry) { [self] carried in
      let cost = document.revision == then.revision ? 0 : document.text.count
      return server.update(document, cost: cost) {
        $0.restore(carried, from: then)
      } then: { [self] in
        stored[document.id] = [0]
        store(document, ifSame: true)
        return try next()
      }
    }
  }

  /// Each time takes a copy of the text, so a list with the same ids is only stored again `ifSame`.
  func store(_ document: Document, ifSame: Bool) {
    guard let earlier = stored[document.id] else { return }
    generations[document.id] = document.review.generation
    let ids = document.review.hunks.filter(\.kind.isLasting).map(\.id) + (document.hasEndings ? [0] : [])
    guard ids != earlier || (ifSame && !ids.isEmpty) else { return }
    stored[document.id] = ids
    server.journaling.store(document.hunksToKeep, of: document)
  }

  private func shelveOnClosing(_ document: Document) {
    let renamed = newLocations.removeValue(forKey: document.id)
    guard let path = server.files[document]?.file.place.path else { return }
    let location = renamed.flatMap { Disk.Stamp(path) == nil ? $0 : nil } ?? document.location
    shelf.removeAll { $0.location == location }
    if server.journaling.path(of: document) == nil { shelve(document, at: location) }
  }

  private func shelve(_ document: Document, at location: Location) {
    let parts = document.hunksToKeep
    shelf.removeAll { $0.location == location }
    guard parts.contains(where: { !$0.items.isEmpty }) else { return }
    shelf.append(ClosedFile(location: location, charset: server.files[document]?.file.namedCharset, parts: parts))
    while shelf.count > Self.fileLimit || shelf.reduce(0, { $0 + $1.size }) > Self.byteLimit {
      shelf.removeFirst()
    }
  }
}
