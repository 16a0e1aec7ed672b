import CaretClosedFiles
import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

extension Method {
  static let review: [Method] = [
    .request("caret/hunks", hunks),
    .request("caret/findHunk", findHunk),
    .cancellable("caret/otherText") { call in
      let (document, form) = (try call.acknowledgedDocument(), call.ownForm)
      return call.server.study(document, cost: document.text.count, \.otherText) {
        .now(["text": .document($0, as: form)])
      }
    },
    .cancellable("caret/resolveHunk", resolveHunk),
    .cancellable("caret/resolveAllHunks", resolveAllHunks),
    .cancellable("caret/allHunks", allHunks),
  ]

  private static func hunks(_ call: Call) throws -> JSON {
    let document = try call.acknowledgedDocument()
    let buffer = call.buffer(of: document)
    let hunks = document.review.hunks.map { [holding = call.holding] in JSON(whole: $0, in: document.text, holding) }
    return [
      "revision": .int(document.revision(for: call.connection.id)), "version": buffer.map { .int($0.version) } ?? .null,
      "hunks": .array(hunks),
    ]
  }

  private static func findHunk(_ call: Call) throws -> JSON {
    let direction = try call.params["direction"].given?.choice(of: HunkSearch.Direction.self) ?? .here
    let search = try HunkSearch(call)
    let buffer = search.buffer
    return JSON(whole: try search.hunk(direction), in: buffer.document.text, buffer.holding)
      .adding(["version": .int(buffer.version)])
  }

  static func resolveHunk(_ call: Call) throws -> Reply {
    let choice = try call.params["use"].choice(of: Document.Choice.self)
    let id = call.params["position"].isPresent ? try HunkSearch(call).hunkOnLine().id : try call.params["id"].integer()
    let document = try call.acknowledgedDocument()
    guard document.review.hunks.contains(where: { $0.id == id }) else {
      throw RPCError.requestFailed(
        "there is no hunk with the id \(id): it may have been resolved", reason: "unknownHunk")
    }
    return call.resolve(in: document, using: choice) { $0.id == id }
  }

  private static func resolveAllHunks(_ call: Call) throws -> Reply {
    let kinds = try call.hunkKinds()
    let choice = try call.params["use"].choice(of: Document.Choice.self)
    guard try call.params["everywhere"].given?.bool() != true else {
      return try keepEverywhere(kinds, choice, by: call)
    }
    let document = try call.acknowledgedDocument()
    let count = document.review.hunks.count { kinds.contains($0.kind) }
    return call.resolve(in: document, using: choice, adding: ["resolved": .int(count)]) { kinds.contains($0.kind) }
  }

  private static func keepEverywhere(_ kinds: [Hunk.Kind], _ choice: Document.Choice, by call: Call) throws -> Reply {
    guard choice == .current && kinds == [.change] else {
      throw call.params["everywhere"].error("needs the use \"current\" and the kinds [\"change\"]")
    }
    var count = 0
    for document in call.server.workspace.documents.values {
      let own = document.review.hunks.count { $0.kind == .change }
      if own > 0 {
        call.server.publish(
          try document.resolve(using: .current, by: Author(call.connection.client)) { $0.kind == .change })
      }
      count += own
    }
    call.server.hunkShelf.keepChanges()
    guard let journal = call.server.journaling.link.journalToRead() else { return .now(["resolved": .int(count)]) }
    let open = Set(call.server.workspace.documents.values.compactMap(call.server.journaling.path))
    return .after(cost: nil) { [count] in
      let paths = try journal.read { try $0.pathsWithHunks() + $0.pathsWithUnseenSteps(limit: .max) } ?? []
      return try Set(paths).subtracting(open).reduce(count) {
        try $0 + journal.keepChanges(of: $1) { _ in { _ in true } }
      }
    } then: {
      .now(["resolved": .int($0)])
    }
  }

  /// Open documents come first. A journal that cannot be read has no closed files.
  private static func allHunks(_ call: Call) throws -> Reply {
    let kinds = try call.hunkKinds()
    let server = call.server
    let plain = Holding(in: call.connection.encoding.unit)
    let journal = server.journaling.link.journalToRead()
    let documents = server.workspace.documents.values.map { document in
      let own = document.buffers.first { $0.client.id == call.connection.id }
      let path = server.journaling.path(of: document)
      return (
        location: document.location, uri: own?.uri ?? document.location.uri, path: path, hunks: document.review.hunks,
        text: document.text, holding: own?.holding ?? plain
      )
    }
    return .after(cost: nil) { [shelf = server.hunkShelf.files] () -> [JSON] in
      let open = documents.sorted { $0.location.uri < $1.location.uri }.compactMap {
        JSON(listing: $0.hunks.filter { kinds.contains($0.kind) }, in: $0.text, uri: $0.uri, isOpen: true, $0.holding)
      }
      let recorded = documents.compactMap(\.path).map { Location(FileURI.uri(forPath: $0)) }
      let inUse = Set(documents.map(\.location) + recorded)
      let shelved = shelf.filter { !inUse.contains($0.location) }
      let skipped = inUse.union(shelved.map(\.location))
      let stored = try? journal?.read { try ClosedFile.all(in: $0, except: skipped) }
      let closed = (shelved + (stored ?? [])).compactMap { $0.listing(of: kinds) }.compactMap {
        JSON(listing: $0.hunks, in: $0.text, uri: $0.location.uri, isOpen: false, plain)
      }
      return open + closed.sorted { $0["uri"]?.stringValue ?? "" < $1["uri"]?.stringValue ?? "" }
    } then: {
      .now(["documents": .array($0)])
    }
  }
}

extension Call {
  var holding: Holding { (try? buffer())?.holding ?? Holding(in: connection.encoding.unit) }

  func hunkKinds() throws -> [Hunk.Kind] {
    try params["kinds"].given?.elements(atMost: 16).map { try $0.choice() } ?? Hunk.Kind.allCases
  }

  fileprivate func resolve(
    in document: Document, using choice: Document.Choice, adding more: JSON = [:],
    where isChosen: @escaping @Sendable (Hunk) -> Bool
  ) -> Reply {
    let author = buffer(of: document)?.author ?? Author(connection.client)
    let cost = document.review.hunks.filter(isChosen).reduce(document.text.count) { $0 + $1.swappingCost }
    return server.update(document, cost: cost, again: again) {
      try $0.resolve(using: choice, by: author, where: isChosen)
    } then: {
      .now((["revision": .int(document.revision(for: connection.id))] as JSON).adding(more))
    }
  }
}
