import CaretRPC
import CaretText
import CaretWorkspace

extension Method {
  static let review: [Method] = [
    .request("caret/hunks", hunks),
    .request("caret/resolveHunk", resolveHunk),
    .request("caret/resolveAllHunks", resolveAllHunks),
    .request("caret/allHunks", allHunks),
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

  private static func allHunks(_ call: Call) throws -> JSON {
    let kinds = try call.hunkKinds()
    let documents = call.server.workspace.documents.values.sorted { $0.location.uri < $1.location.uri }
    let listed = documents.compactMap { document -> JSON? in
      let hunks = document.review.hunks.filter { kinds.contains($0.kind) }.map {
        JSON($0, in: document.text, call.connection.encoding).adding(["preview": .string($0.preview(in: document.text))]
        )
      }
      let uri = document.buffers.first { $0.client.id == call.connection.id }?.uri ?? document.location.uri
      return hunks.isEmpty ? nil : ["uri": .string(uri), "hunks": .array(hunks)]
    }
    return ["documents": .array(listed)]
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

extension JSON {
  /// A hunk without its other text.
  init(_ hunk: Hunk, in text: Rope, _ encoding: PositionEncoding) {
    self = [
      "id": .int(hunk.id), "kind": .string(hunk.kind.rawValue), "source": .string(hunk.source ?? ""),
      "range": .range(hunk.range(in: text), in: text, encoding),
    ]
  }
}

extension Hunk {
  /// The first line that is not blank, of its text or else of its other text.
  fileprivate func preview(in text: Rope) -> String {
    let head = text.bytes(in: range(in: text).prefix(4096))[...].drop(while: \.isWhitespace)
    let line = (head.isEmpty ? other(in: text).drop(while: \.isWhitespace) : head).prefix(4096).prefix {
      !$0.isLineBreak
    }
    return String(String(utf8: line).prefix(120))
  }
}
