import CaretClient
import CaretStorage
import CaretSystem

/// `caretd setup`: puts the hook and the MCP server into an agent's settings, or takes them out.
package struct Setup {
  package struct Change {
    package let file: FilePath
    package let diff: String
    /// Nil if there was no file.
    fileprivate let before: [UInt8]?
    fileprivate let after: [UInt8]

    package var isCreation: Bool { before == nil }
  }

  /// Larger settings are refused.
  private static let sizeLimit = 64 << 20

  private let agent: Agent
  private let program: Program
  private let files: (hooks: FilePath, servers: FilePath)

  package init(_ agent: Agent) throws {
    self.agent = agent
    program = try .running()
    files = try agent.files()
  }

  /// Changes all files or none.
  package func perform(removing: Bool) throws -> [Change] {
    var written: [Change] = []
    do {
      for change in try plan(removing: removing) {
        try write(change)
        written.append(change)
      }
      return written
    } catch {
      let kept = written.filter { (try? takeBack($0)) != true }.map(\.file.description)
      let state = kept.isEmpty ? "No file was changed." : "Only \(kept.joined(separator: " and ")) was changed."
      throw Failure("\(Failure(error).message)\n\(state)")
    }
  }

  private func plan(removing: Bool) throws -> [Change] {
    if !removing, let mark = agent.variableMark, program.path.utf8.contains(mark.utf8) {
      throw Failure("\(agent.title) would take the \(mark) in \(program.path) for a variable; install caretd elsewhere")
    }
    let paths = files.hooks == files.servers ? [files.hooks] : [files.hooks, files.servers]
    let diff = SettingsDiff(knowing: try paths.map { try edited([], of: $0, removing: false) })
    return try paths.compactMap { file in
      let before = try read(file)
      let after = try Failure.naming(file.description) { try edited(before ?? [], of: file, removing: removing) }
      guard after != before ?? [] else { return nil }
      return Change(file: file, diff: diff.unified(file, from: before ?? [], to: after), before: before, after: after)
    }
  }

  private func edited(_ text: [UInt8], of file: FilePath, removing: Bool) throws -> [UInt8] {
    let (hooks, server) = (HookEntries(agent: agent, program: program), ServerEntry(program: program))
    if agent == .codex && file == files.servers {
      var text = text
      try removing ? server.remove(fromTOML: &text) : server.add(toTOML: &text)
      return text
    }
    var settings = try JSONSettings(text, hasComments: agent == .gemini)
    let unchanged = settings.text
    if file == files.hooks { try removing ? hooks.remove(from: &settings) : hooks.add(to: &settings) }
    if file == files.servers { try removing ? server.remove(from: &settings) : server.add(to: &settings) }
    return settings.text == unchanged ? text : settings.text
  }

  private func read(_ file: FilePath) throws -> [UInt8]? {
    do {
      return try Disk.read(file) { _ in Self.sizeLimit }
    } catch  where error.isMissingFile {
      return nil
    }
  }

  /// A new file is private, since the agent may put keys in it.
  private func write(_ change: Change) throws {
    if change.isCreation { try FileSystem.makeFolders(change.file.parent, permissions: 0o700) }
    let rights = change.isCreation ? Rights.Level(permissions: 0o600, group: nil) : nil
    guard try Disk.write(change.after, to: change.file, replacing: change.before, former: rights) else {
      throw Failure("another program is writing \(change.file); try again")
    }
  }

  private func takeBack(_ change: Change) throws -> Bool {
    if let before = change.before { return try Disk.write(before, to: change.file, replacing: change.after) }
    try FileSystem.remove(change.file.canonical)
    return true
  }
}
