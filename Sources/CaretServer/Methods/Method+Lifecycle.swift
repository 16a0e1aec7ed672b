import CaretEditing
import CaretRPC
import CaretText
import CaretWorkspace

extension Method {
  static let lifecycle: [Method] = [
    .request("initialize", initialize),
    .notification("initialized") { _ in },
    .request("shutdown") { call in
      call.connection.phase = .shutDown
      return .null
    },
    .notification("exit") { call in
      call.connection.exitStatus = call.connection.phase == .shutDown ? 0 : 1
      call.connection.phase = .ended
    },
    .request("caret/status", status),
  ]

  private static func initialize(_ call: Call) throws -> JSON {
    guard call.connection.phase == .new else { throw RPCError.invalidRequest("initialize was already sent") }
    let capabilities = try call.params["capabilities"].given?.object() ?? Field(nil)
    let encodings = try capabilities["general"]["positionEncodings"].given?.elements().map { try $0.string() } ?? []
    let appliesEdits = try capabilities["workspace"]["applyEdit"].given?.bool() ?? false
    let client = Client(
      id: call.connection.id, name: try call.params["clientInfo"]["name"].given?.string(),
      encoding: encodings.lazy.compactMap(PositionEncoding.init).first ?? .utf16,
      takesOffers: appliesEdits && capabilities["experimental"]["caret"].given == nil)
    call.connection.options = ClientOptions(
      watchesFiles: try call.params["initializationOptions"]["watchFiles"].given?.bool() ?? false,
      spelling: try SpellingOptions(initialization: call.params["initializationOptions"]["spelling"]),
      prefersPlainHover: try capabilities["textDocument"]["hover"]["contentFormat"].given?.elements().first?.value
        == "plaintext")
    call.connection.client = client
    call.connection.phase = .running
    return [
      "capabilities": [
        "positionEncoding": .string(client.encoding.rawValue),
        "textDocumentSync": ["openClose": true, "change": 2, "save": true],
        "selectionRangeProvider": true,
        "hoverProvider": true,
        "codeActionProvider": ["codeActionKinds": ["quickfix"]],
        "executeCommandProvider": ["commands": [ignoreCommand]],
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
            "unsaved": .bool($0.hasUnsavedChanges),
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
