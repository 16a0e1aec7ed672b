import CaretEditing
import CaretRPC
import CaretSystem
import CaretText
import CaretWorkspace

extension Method {
  static let lifecycle: [Method] = [
    .request("initialize", initialize),
    .notification("initialized") { _ in },
    .request("shutdown") { call in
      call.connection.phase = .shutDown
      call.connection.hasShutDown = true
      return .null
    },
    .notification("exit") { call in
      call.connection.exitStatus = call.connection.phase == .shutDown ? 0 : 1
      call.connection.phase = .ended
    },
    // By its turn the request is answered. `Server.lookAhead` has seen it sooner.
    .notification("$/cancelRequest") { _ in },
    // It is for `caretd connect --reconnect`, which passes it on while it has a daemon.
    .notification("caret/reconnect") { _ in },
    .request("caret/status", status),
  ]

  private static func initialize(_ call: Call) throws -> JSON {
    guard call.connection.phase == .new else { throw RPCError.invalidRequest("initialize was already sent") }
    let client = try Client(id: call.connection.id, initialization: call.params)
    let parent = try call.params["processId"].given?.integer(in: Int.min...Int.max)
    call.connection.options = try ClientOptions(initialization: call.params)
    if let parent, Process.isRunning(parent) { call.connection.end(withProcess: parent) }
    call.connection.client = client
    call.connection.phase = .running
    return [
      "capabilities": [
        "positionEncoding": .string(client.encoding.rawValue),
        "textDocumentSync": ["openClose": true, "change": 2, "save": true],
        "selectionRangeProvider": true,
        "hoverProvider": true,
        "codeActionProvider": ["codeActionKinds": ["quickfix"]],
        "executeCommandProvider": ["commands": .array(lspCommands)],
        "experimental": ["caret": ["commands": .array(Command.names.map(JSON.string))]],
      ],
      "serverInfo": ["name": "caretd", "version": .string(caretdVersion)],
    ]
  }

  private static func status(_ call: Call) -> JSON {
    let documents = call.server.workspace.documents.values.map {
      DocumentStatus($0, whyNot: call.server.journaling.whyNotRecording($0))
    }
    let connections = call.server.connections.values.filter { $0.phase == .running }.sorted { $0.id < $1.id }
    return [
      "documents": .written(size: documents.reduce(0) { $0 + $1.cost }) {
        $0.write(.array(documents.sorted { $0.uri < $1.uri }.map(\.json)))
      },
      "clients": .array(
        connections.map {
          [
            "id": .int($0.id), "name": $0.client.name.map(JSON.string) ?? .null,
            "documents": .int($0.buffers.count),
          ]
        }),
    ]
  }
}

/// What `caret/status` says of one document, as values for any thread.
private struct DocumentStatus: Sendable {
  let uri: String
  private let live: Snapshot
  private let saved: Rope
  private let hunks: [Hunk]
  private let clients: [ClientID]
  private let whyNot: String?

  init(_ document: Document, whyNot: String?) {
    uri = document.location.uri
    live = document.snapshot
    saved = document.saved?.text ?? Rope()
    hunks = document.review.hunks
    clients = document.buffers.map(\.client.id)
    self.whyNot = whyNot
  }

  var cost: Int { 2 * JSON.rangeSize + (saved.isIdentical(to: live.text) ? 0 : min(saved.count, live.text.count) / 8) }

  var json: JSON {
    [
      "uri": .string(uri), "revision": .int(live.revision ?? 0), "bytes": .int(live.text.count),
      "clients": .int(Set(clients).count), "unsaved": .bool(saved != live.text), "hunks": .int(hunks.count),
      "conflicts": .int(hunks.count { $0.kind == .conflict }), "journaled": .bool(whyNot == nil),
      "whyNotJournaled": whyNot.map(JSON.string) ?? .null,
    ]
  }
}
