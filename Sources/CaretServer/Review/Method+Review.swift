import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

extension Method {
  static let review: [Method] = [
    .request("caret/hunks", hunks),
    .request("caret/resolveHunk", resolveHunk),
    .request("caret/resolveAllHunks", resolveAllHunks),
    Method(name: "caret/allHunks", isRequest: true, handler: allHunks),
  ]

  private static func hunks(_ call: Call) throws -> JSON {
    let document = try call.acknowledgedDocument()
    let buffer = call.buffer(of: document)
    let hunks = document.review.hunks.map { hunk in
      let other = hunk.other(in: document.text)
      return JSON(hunk, in: document.text, call.connection.encoding)
        .adding(["other": .text(buffer?.lineEnding?.applied(to: other) ?? other)])
    }
    return [
      "revision": .int(document.revision(for: call.connection.id)), "version": buffer.map { .int($0.version) } ?? .null,
      "hunks": .array(hunks),
    ]
  }

  private static func resolveHunk(_ call: Call) throws -> JSON {
    let id = try call.params["id"].integer()
    let choice = try call.params["use"].choice(of: Document.Choice.self)
    let document = try call.acknowledgedDocument()
    guard document.review.hunks.contains(where: { $0.id == id }) else {
      throw RPCError.requestFailed(
        "there is no hunk with the id \(id): it may have been resolved", reason: "unknownHunk")
    }
    return try call.resolve(in: document, using: choice) { $0.id == id }
  }

  private static func resolveAllHunks(_ call: Call) throws -> JSON {
    let kinds = try call.hunkKinds()
    let choice = try call.params["use"].choice(of: Document.Choice.self)
    let document = try call.acknowledgedDocument()
    let count = document.review.hunks.count { kinds.contains($0.kind) }
    return try call.resolve(in: document, using: choice) { kinds.contains($0.kind) }.adding(["resolved": .int(count)])
  }

  /// Open documents come first. A journal that cannot be read has no closed files.
  private static func allHunks(_ call: Call) throws -> Reply {
    let kinds = try call.hunkKinds()
    let server = call.server
    let encoding = call.connection.encoding
    let journal = server.journaling.link.journalToRead()
    let documents = server.workspace.documents.values.sorted { $0.location.uri < $1.location.uri }
    let open = documents.compactMap { document in
      let uri = document.buffers.first { $0.client.id == call.connection.id }?.uri ?? document.location.uri
      let hunks = document.review.hunks.filter { kinds.contains($0.kind) }
      return JSON(listing: hunks, in: document.text, uri: uri, isOpen: true, encoding)
    }
    let recorded = documents.compactMap(server.journaling.path).map { Location(FileURI.uri(forPath: $0)) }
    let inUse = Set(documents.map(\.location) + recorded)
    let shelved = server.hunkKeeper.shelf.filter { !inUse.contains($0.location) }
    guard journal != nil || !shelved.isEmpty else { return .now(["documents": .array(open)]) }
    return .after(cost: nil) { () -> [JSON] in
      let skipped = inUse.union(shelved.map(\.location))
      let stored = try? journal?.read { try ClosedFile.listings(in: $0, except: skipped, of: kinds, encoding) }
      let closed = shelved.compactMap { $0.listing(of: kinds, encoding) } + (stored ?? [])
      return closed.sorted { $0["uri"]?.stringValue ?? "" < $1["uri"]?.stringValue ?? "" }
    } then: {
      .now(["documents": .array(open + $0)])
    }
  }
}

extension Call {
  fileprivate func hunkKinds() throws -> [Hunk.Kind] {
    try params["kinds"].given?.elements(atMost: 16).map { try $0.choice() } ?? Hunk.Kind.allCases
  }

  fileprivate func resolve(in document: Document, using choice: Document.Choice, where isChosen: (Hunk) -> Bool) throws
    -> JSON
  {
    let author = buffer(of: document)?.author ?? Author(connection.client)
    server.publish(try document.resolve(using: choice, by: author, where: isChosen))
    return ["revision": .int(document.revision(for: connection.id))]
  }
}
