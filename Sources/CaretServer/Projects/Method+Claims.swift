import CaretProjects
import CaretRPC
import CaretStorage
import CaretSystem

extension Method {
  /// How a writer says that it is at work. Each answers once all changes so far are recorded. Outside a project, all
  /// but `caret/watch` do nothing.
  static let claims: [Method] = [
    Method(name: "caret/watch", isRequest: true, handler: watch),
    Method(name: "caret/beginTurn", isRequest: true, handler: beginTurn),
    Method(name: "caret/endTurn", isRequest: true) { call in
      let session = try call.session()
      return try call.inProjects(of: session, isLeaving: true) {
        ["turn": try $0.endTurn(of: session).map(JSON.int) ?? .null]
      }
    },
    Method(name: "caret/willRun", isRequest: true, handler: willRun),
    Method(name: "caret/didRun", isRequest: true) { call in
      let (session, id) = (try call.session(), try call.params["call"].given?.string() ?? "")
      return try call.inProjects(of: session, isLeaving: false) {
        try $0.end(call: id, of: session)
        return .null
      }
    },
  ]

  private static func watch(_ call: Call) throws -> Reply {
    let projects = call.server.projects
    return try projects.find(holding: call.path(call.params["uri"]), making: .anyFolder) { project, _ in
      guard let project else { throw RPCError.internalError("no project was made") }
      return try projects.ask(project, { try $0.look() }) {
        projects.isWatching = true
        return .now(call.describe(project))
      }
    }
  }

  private static func beginTurn(_ call: Call) throws -> Reply {
    let writer = try call.writer(patience: Dates.hour)
    let making: Projects.Making = try call.params["create"].given?.bool() == true ? .folder : .workTree
    let (path, projects) = (try call.path(call.params["uri"]), call.server.projects)
    for earlier in projects.projects(of: writer.session, isLeaving: true) {
      earlier.submit { try $0.endTurn(of: writer.session) }
    }
    return try projects.find(holding: path, making: making) { project, _ in
      guard let project else { return .now(.null) }
      projects.note(session: writer.session, in: project)
      return try projects.ask(project, { try $0.beginTurn(of: writer) }) { .now(call.describe(project)) }
    }
  }

  /// Each of the `files` is claimed in its own project.
  private static func willRun(_ call: Call) throws -> Reply {
    let (params, projects) = (call.params, call.server.projects)
    let writer = try call.writer(patience: 2 * Dates.minute)
    let id = try params["call"].given?.string() ?? ""
    let files = try params["files"].given?.elements(atMost: 10_000).map(call.path)
    let isThroughDocument = try params["throughDocument"].given?.bool() ?? false
    let lastsWithConnection = try params["untilClosed"].given?.bool() ?? false
    let places = try files?.map(\.parent) ?? [call.path(params["uri"])]

    func claim(in rest: ArraySlice<FilePath>, done: Set<FilePath>) throws -> Reply {
      guard let place = rest.first else { return .now(.null) }
      return try projects.find(holding: place, making: .workTree) { project, _ in
        guard let project, !done.contains(project.root) else { return try claim(in: rest.dropFirst(), done: done) }
        projects.note(session: writer.session, in: project)
        if lastsWithConnection { projects.end(writer.session, with: call.connection) }
        return try projects.ask(project) { recorder in
          var claim = Claims.Claim(writer, call: id, paths: files.map { Set($0.map(\.canonical)) })
          claim.isThroughDocument = isThroughDocument
          if lastsWithConnection { claim.patience = 365 * Dates.day }
          try recorder.begin(claim)
        } then: {
          try claim(in: rest.dropFirst(), done: done.union([project.root]))
        }
      }
    }
    return try claim(in: Set(places).sorted()[...], done: [])
  }
}

extension Call {
  /// The daemon's own writers have no blank in their names.
  fileprivate func session() throws -> String { try "session " + params["session"].string() }

  fileprivate func writer(patience: Int) throws -> Writer {
    let line =
      try params["label"].given?.text().drop { $0.isSpaceOrTab || $0.isLineBreak }.prefix { !$0.isLineBreak } ?? []
    let label = String(String(utf8: line.prefix(1000)).prefix(200))
    return try Writer(
      session: session(), source: params["source"].string(atMost: 256), label: label, patience: patience)
  }

  func describe(_ project: Project) -> JSON {
    [
      "root": .string(FileURI.uri(forPath: project.root)),
      "notice": server.projects.notice(of: project).map(JSON.string) ?? .null,
    ]
  }

  /// A daemon that has started since the turn began knows only `uri`.
  fileprivate func inProjects(
    of session: String, isLeaving: Bool, _ work: @escaping @Sendable (ProjectRecorder) throws -> JSON
  )
    throws -> Reply
  {
    let projects = server.projects
    func ask(_ rest: ArraySlice<Project>, answer: JSON = .null) throws -> Reply {
      guard let project = rest.first else { return .now(answer) }
      return try projects.ask(project, work) { answer in
        try server.textMoves.look(in: project) { try ask(rest.dropFirst(), answer: answer) }
      }
    }
    let path = try path(params["uri"])
    let known = projects.projects(of: session, isLeaving: isLeaving)
    guard known.isEmpty else { return try ask(known[...]) }
    return try projects.find(holding: path, making: .none) { project, _ in try ask(project.map { [$0] } ?? []) }
  }
}
