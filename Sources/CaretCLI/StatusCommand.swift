import CaretClient
import CaretClosedFiles
import CaretRPC
import CaretStorage
import CaretText
import CaretWorkspace

/// `caretd status`. It starts no daemon.
enum StatusCommand {
  static func perform(_ invocation: Invocation) throws -> Int32 {
    let daemon = try DaemonClient.shared(at: invocation[.socket])
    let status = try daemon.map { daemon in
      try daemon.initialize(name: invocation.command.title, mayBeOlder: true)
      return try daemon.request("caret/status", [:])
    }
    let documents = try status?["documents"].elements() ?? []
    let clients = try status?["clients"].elements().filter { $0["name"].value != .string(invocation.command.title) }
    let closed = try closedFiles(knownTo: daemon)
    let closedTable =
      closed.isEmpty ? [] : [""] + table(of: closed, "closed file", columns: ["hunks", "conflicts", "uri"])
    let isOutdated = daemon?.isOlder == true
    let process = daemon?.daemonProcess.map(JSON.int) ?? .null
    let version = daemon?.daemonVersion.map(JSON.string) ?? .null
    if invocation.has(.json) {
      let json: JSON = [
        "running": .bool(status != nil), "documents": .array(documents.compactMap(\.value)),
        "clients": .array(clients?.compactMap(\.value) ?? []), "closedFiles": .array(closed.compactMap(\.value)),
      ]
      let identity: JSON = ["pid": process, "version": version, "outdated": .bool(isOutdated)]
      try Console.print(json: status == nil ? json : json.adding(identity))
    } else if let clients {
      var heading = ["Daemon \(cell(version)), process \(cell(process))"]
      if isOutdated {
        heading.append(
          "It is older than this program, \(caretdVersion). After `caretd stop`, editors start the new one.")
      }
      let lines =
        heading + [""]
        + table(
          of: documents, "document", columns: ["revision", "bytes", "clients", "hunks", "conflicts", "unsaved", "uri"])
        + unrecorded(documents) + closedTable + [""]
        + table(of: clients, "client", columns: ["id", "documents", "name"])
      try Console.print(lines.joined(separator: "\n"))
    } else {
      try Console.print((["No shared daemon is running."] + closedTable).joined(separator: "\n"))
    }
    return ExitStatus.success
  }

  private static let reasons = [
    "name": "its name looks secret", "mode": "only its owner can read it", "optedOut": "its editor opted out",
    "tooLarge": "it is too large", "forgotten": "it was forgotten", "off": "the journal is off",
    "fault": "the journal has a fault",
  ]

  private static func unrecorded(_ documents: [Field]) -> [String] {
    documents.compactMap { document in
      (document["whyNotJournaled"].value?.stringValue).flatMap { reasons[$0] }.map {
        "  Not recorded, since \($0): \(cell(document["uri"].value ?? .null))"
      }
    }
  }

  /// Those that have hunks. With no daemon they come from the journal, if that can be read.
  private static func closedFiles(knownTo daemon: DaemonClient?) throws -> [Field] {
    let row = { (uri: JSON, kinds: [JSON?]) in
      Field(["uri": uri, "hunks": .int(kinds.count), "conflicts": .int(kinds.count { $0 == "conflict" })])
    }
    guard let daemon else {
      let stored = try? JournalStore(in: JournalSettings.usersFolder()).map {
        try ClosedFile.all(in: $0).compactMap { $0.listing(of: [.conflict, .undone]) }
      }
      return (stored ?? []).map { row(.string($0.location.uri), $0.hunks.map { .string($0.kind.rawValue) }) }
    }
    let listed = try? daemon.request("caret/allHunks", ["kinds": ["conflict", "undone"]])["documents"].elements()
    return try (listed ?? []).filter { $0["open"].value == false }.map { file in
      row(file["uri"].value ?? .null, try file["hunks"].elements().map { $0["kind"].value })
    }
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
