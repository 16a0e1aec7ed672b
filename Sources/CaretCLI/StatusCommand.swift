import CaretClient
import CaretRPC

/// `caretd status`. It starts no daemon.
enum StatusCommand {
  static func perform(_ invocation: Invocation) throws -> Int32 {
    let status = try DaemonClient.shared(at: invocation[.socket]).map { daemon in
      try daemon.initialize(name: invocation.command.title)
      return try daemon.request("caret/status", [:])
    }
    let documents = try status?["documents"].elements() ?? []
    let clients = try status?["clients"].elements().filter { $0["name"].value != .string(invocation.command.title) }
    if invocation.has(.json) {
      try Console.print(json: [
        "running": .bool(status != nil), "documents": .array(documents.compactMap(\.value)),
        "clients": .array(clients?.compactMap(\.value) ?? []),
      ])
    } else if let clients {
      let lines =
        table(of: documents, "document", columns: ["revision", "bytes", "clients", "unsaved", "uri"]) + [""]
        + table(of: clients, "client", columns: ["id", "documents", "name"])
      try Console.print(lines.joined(separator: "\n"))
    } else {
      try Console.print("No shared daemon is running.")
    }
    return ExitStatus.success
  }

  private static func table(of items: [Field], _ noun: String, columns: [String]) -> [String] {
    let rows = items.map { item in columns.map { cell(item[$0].value ?? .null) } }
    let lines = rows.isEmpty ? [] : Table.lines([columns.map { $0.uppercased() }] + rows)
    return [Console.style.bold(counted(items.count, noun))] + lines.map { "  " + $0 }
  }

  private static func cell(_ value: JSON) -> String {
    switch value {
    case .null: "-"
    case .bool(let flag): flag ? "yes" : "no"
    default: Style.harmless(value.stringValue ?? value.description)
    }
  }
}
