import CaretStorage
import CaretWorkspace

/// Keeps the conflicts and `undone` hunks of a file from one of its documents to the next: in the journal, or
/// in memory where that does not record the file.
final class HunkKeeper: Listener {
  /// Beyond this many files, or bytes of their texts, those that were closed first are forgotten.
  private static let fileLimit = 1000
  private static let byteLimit = 256 << 20

  private unowned let server: Server
  /// Oldest first.
  private var shelf: [(location: Location, kept: KeptHunks)] = []
  /// For each document that has got its earlier hunks: the ids of those that the journal holds.
  private var stored: [DocumentID: [Int]] = [:]
  /// The generation of each one's hunks when they were last looked at.
  private var generations: [DocumentID: Int] = [:]

  init(server: Server) { self.server = server }

  func hear(_ events: [Event]) {
    for event in events {
      switch event {
      case .fileRenamed(let document, let location): shelve(document, at: location)
      case .committed(let document, _, _) where generations[document.id] != document.review.generation:
        store(document, ifSame: false)
      case .reviewed(let document): store(document, ifSame: true)
      case .documentClosed(let document):
        store(document, ifSame: true)
        stored[document.id] = nil
        generations[document.id] = nil
        let isRecorded = server.journaling.path(of: document) != nil
        if !isRecorded && server.files[document] != nil { shelve(document, at: document.location) }
      default: break
      }
    }
  }

  /// Gives a new document the hunks that its file had, and goes on with `next`.
  func restore(_ document: Document, then next: @escaping () throws -> Reply) throws -> Reply {
    if let index = shelf.firstIndex(where: { $0.location == document.location }) {
      return try restore(shelf.remove(at: index).kept, to: document, then: next)
    }
    return try server.journaling.loadHunks(of: document) { [self] in
      try restore($0.map(KeptHunks.init), to: document, then: next)
    }
  }

  private func restore(_ kept: KeptHunks?, to document: Document, then next: @escaping () throws -> Reply) throws
    -> Reply
  {
    guard let kept else {
      stored[document.id] = []
      store(document, ifSame: false)
      return try next()
    }
    let then = document.snapshot
    let carry: @Sendable () -> KeptHunks.Carried = { kept.carried(onto: then.text) }
    return .after(cost: kept.text.count + then.text.count, carry) { [self] carried in
      server.publish(document.restore(carried, from: then))
      // No hunk has the id 0, so what the journal holds is replaced even if none is left.
      stored[document.id] = [0]
      store(document, ifSame: false)
      return try next()
    }
  }

  /// Each time takes a copy of the text, so a list with the same ids is only stored again `ifSame`.
  private func store(_ document: Document, ifSame: Bool) {
    guard let earlier = stored[document.id] else { return }
    generations[document.id] = document.review.generation
    let ids = document.review.hunks.filter(\.kind.isLasting).map(\.id)
    guard ids != earlier || (ifSame && !ids.isEmpty) else { return }
    stored[document.id] = ids
    server.journaling.store(StoredHunks(KeptHunks(of: document)), of: document)
  }

  private func shelve(_ document: Document, at location: Location) {
    let kept = KeptHunks(of: document)
    guard !kept.items.isEmpty else { return }
    shelf.removeAll { $0.location == location }
    shelf.append((location, kept))
    while shelf.count > Self.fileLimit || shelf.reduce(0, { $0 + $1.kept.text.count }) > Self.byteLimit {
      shelf.removeFirst()
    }
  }
}

extension KeptHunks {
  /// A kind that only a later version knows is left out.
  fileprivate init(_ stored: StoredHunks) {
    let items = stored.hunks.compactMap { hunk in
      Hunk.Kind(rawValue: hunk.kind).map { Item(kind: $0, source: hunk.source, range: hunk.range, other: hunk.other) }
    }
    self.init(items, in: stored.text)
  }
}

extension StoredHunks {
  fileprivate init(_ kept: KeptHunks) {
    let hunks = kept.items.map { Hunk(kind: $0.kind.rawValue, source: $0.source, range: $0.range, other: $0.other) }
    self.init(hunks, in: kept.text)
  }
}
