import CaretProjects
import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

extension Method {
  /// They read the history of the project that holds `uri`.
  static let turns: [Method] = [
    Method(name: "caret/turns", isRequest: true, handler: listTurns),
    Method(name: "caret/showTurn", isRequest: true, handler: showTurn),
    Method(name: "caret/blame", isRequest: true, handler: blame),
  ]

  private static func listTurns(_ call: Call) throws -> Reply {
    let limit = try call.params["limit"].given?.integer() ?? 200
    return try call.findProject(making: .none) { project, root in
      guard let project else {
        return .now(["root": .string(FileURI.uri(forPath: root)), "notice": .null, "turns": []])
      }
      return try call.server.projects.ask(project) { recorder in
        try recorder.turns(limit: limit).map { JSON($0, in: root) }
      } then: {
        .now(call.describe(project).adding(["turns": .array($0)]))
      }
    }
  }

  private static func showTurn(_ call: Call) throws -> Reply {
    let isExact = try call.params["exact"].given?.bool() ?? false
    return try call.withTurn { recorder, listing, contents in
      let patch = Patch(of: listing.files, in: recorder.root, isExact: isExact, contents)
      guard patch.bytes.count <= documentSizeLimit else {
        throw RPCError.requestFailed(
          "the patch is over the limit of \(documentSizeLimit >> 20) MiB", reason: "tooLarge")
      }
      return JSON(listing, in: recorder.root).adding([
        "root": .string(FileURI.uri(forPath: recorder.root)), "revision": .int(listing.files.revision),
        "patch": .text(patch.bytes[...]),
      ])
    } then: { _, answer in
      .now(answer)
    }
  }

  private static func blame(_ call: Call) throws -> Reply {
    let line = try call.params["line"].given?.integer()
    let document = try? call.acknowledgedDocument()
    let path = try document.flatMap(call.server.projects.path) ?? call.path(call.params["uri"])
    return try call.findProject(making: .workTree) { project, _ in
      guard let project else { throw RPCError.internalError("no project was made") }
      return try call.server.projects.ask(project) { [text = document?.text] recorder in
        let all = try recorder.blame(path.canonical, text: text)
        return (line.map { Array(all.dropFirst(min($0, max(0, all.count - 1))).prefix(1)) } ?? all).map(
          JSON.init(origin:))
      } then: {
        .now(["lines": .array($0)])
      }
    }
  }
}

extension Call {
  /// The project is nil for a work tree that the journal has nothing of.
  func findProject(making: Projects.Making, then next: @escaping (Project?, FilePath) throws -> Reply) throws -> Reply {
    let path = try path(params["uri"])
    return try server.projects.find(holding: path, making: making) { project, root in
      guard let root else {
        throw RPCError.requestFailed("\(path) is in no project; `caretd watch` makes a folder one", reason: "noProject")
      }
      return try next(project, root)
    }
  }

  /// Has the project work on the `turn` of these params.
  func withTurn<Value: Sendable>(
    _ work: @escaping @Sendable (ProjectRecorder, ProjectRecorder.Listing, Contents) throws -> Value,
    then next: @escaping (Project, Value) throws -> Reply
  ) throws -> Reply {
    let id = try params["turn"].integer()
    let unknown = RPCError.requestFailed("this project has no turn \(id)", reason: "unknownEntry")
    return try findProject(making: .none) { project, _ in
      guard let project else { throw unknown }
      return try server.projects.ask(project) { recorder in
        let contents = Contents(in: recorder.journal)
        guard let listing = try recorder.turn(id, contents) else { throw unknown }
        return try work(recorder, listing, contents)
      } then: {
        try next(project, $0)
      }
    }
  }
}

extension [TurnFile] {
  /// It grows whenever the turn does.
  var revision: Int { flatMap(\.steps).map(\.id).max() ?? 0 }
}

extension JSON {
  /// `path` is for a person, and `uri` has every byte.
  init(naming path: FilePath, in root: FilePath) {
    self = ["path": .string(path.relative(to: root).description), "uri": .string(FileURI.uri(forPath: path))]
  }

  fileprivate init(_ listing: ProjectRecorder.Listing, in root: FilePath) {
    let (turn, files) = (listing.turn, listing.files.filter { !$0.isFolder })
    let (added, removed) = (files.reduce(0) { $0 + $1.added }, files.reduce(0) { $0 + $1.removed })
    let size = "\(files.count) \(files.count == 1 ? "file" : "files") +\(added) -\(removed)"
    self = [
      "id": .int(turn.id), "source": .string(turn.source), "label": .string(turn.label), "time": .int(turn.time),
      "row": .string("\(turn.id)  \(Dates.localTime(turn.time))  \(turn.title)  (\(size))".asOneLine),
      "files": .array(files.map { JSON($0, in: root) }),
    ]
  }

  private init(_ file: TurnFile, in root: FilePath) {
    var members: [Member] = [("status", .string(file.status.rawValue))]
    if let from = file.from { members.append(("from", .string(from.relative(to: root).description))) }
    members += [("added", .int(file.added)), ("removed", .int(file.removed))]
    if file.isUncertain { members.append(("uncertain", true)) }
    if let omission = file.omission { members.append(("unrecorded", .string(omission.rawValue))) }
    self = JSON(naming: file.path, in: root).adding(.object(members))
  }

  fileprivate init(origin: ProjectRecorder.Origin?) {
    let row =
      if let turn = origin?.turn {
        "Turn \(turn.id), \(Dates.localTime(turn.time)), \(turn.title)"
      } else if let origin {
        origin.isUncertain ? "Uncertain: \(origin.source), whose commands overlapped" : "Typed in an editor"
      } else {
        "Older than the journal"
      }
    self = [
      "turn": (origin?.turn).map { .int($0.id) } ?? .null, "source": origin.map { .string($0.source) } ?? .null,
      "row": .string(row.asOneLine),
    ]
    if origin?.isUncertain == true { self = adding(["uncertain": true]) }
  }
}

extension Turn {
  fileprivate var title: String { label.isEmpty ? source : "\(source): \(label)" }
}
