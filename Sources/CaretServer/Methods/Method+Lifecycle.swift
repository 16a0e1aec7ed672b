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
        "executeCommandProvider": ["commands": [ignoreCommand, correctCommand]],
        "experimental": ["caret": ["commands": .array(Command.names.map(JSON.string))]],
      ],
      "serverInfo": ["name": "caretd", "version": .string(Daemon.version)],
    ]
  }

  private static func status(_ call: Call) -> JSON {
    let documents = call.server.workspace.documents.values.sorted { $0.location.uri < $1.location.uri }
    let connections = call.server.connections.values.filter { $0.phase == .running }.sorted { $0.id < $1.id }
    return [
      "documents": .array(
        documents.map {
          [
            "uri": .string($0.location.uri), "revision": .int($0.revision), "bytes": .int($0.text.count),
            "clients": .int(Set($0.buffers.map(\.client.id)).count),
            "unsaved": .bool($0.hasUnsavedChanges), "hunks": .int($0.review.hunks.count),
            "conflicts": .int($0.review.hunks.count(where: { $0.kind == .conflict })),
            "journaled": .bool(call.server.journaling.isRecording($0)),
          ]
        }),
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
