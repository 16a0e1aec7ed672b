import CaretProjects
import CaretStorage
import CaretSystem
import Foundation
import Testing

/// A project in a folder of its own, with its journal beside it.
final class Yard {
  let folder: FilePath
  let root: FilePath
  private(set) var recorder: ProjectRecorder
  private(set) var journal: Journal
  private let settings: JournalSettings
  private var sessions = 0

  /// `script` makes the first files.
  init(_ script: String, isGit: Bool = true, mostBytes: Int = 256 << 20) throws {
    folder = try FileSystem.makeTemporaryFolder().canonical
    root = folder.appending("root")
    var settings = JournalSettings(folder: folder.appending("state"))
    settings.mostBytes = mostBytes
    self.settings = settings
    journal = Journal(settings)
    recorder = ProjectRecorder(at: root, journal: journal) { [settings] in settings }
    try FileSystem.makeFolders(root, permissions: 0o755)
    try shell((isGit ? "git init -qb main; " : "") + script)
    try recorder.look()
  }

  deinit {
    journal.close()
    _ = Subprocess.run("sh", ["-c", #"chmod -R u+rwx "$0"; rm -rf "$0""#, folder])
  }

  /// As after a crash: nothing is told, and nothing watches until the next look.
  func restart() {
    journal.close()
    journal = Journal(settings)
    recorder = ProjectRecorder(at: root, journal: journal) { [settings] in settings }
  }

  /// `commit` commits all, and `isReal` says whether a path leads through no link.
  @discardableResult func shell(_ script: String) throws -> String {
    let start = """
      cd "$0" || exit; umask 022; export GIT_CONFIG_GLOBAL=/dev/null
      isReal() { local p=$1; while [[ $p = */* ]]; do p=${p%/*}; [ ! -L "$p" ] || return; done; }
      commit() { git add -A && git -c user.name=t -c user.email=t commit -qm x; }
      """
    return String(
      decoding: try #require(Subprocess.run("bash", ["-c", Argument(start + "\n" + script), root])).output,
      as: UTF8.self)
  }

  /// Each path with its kind, its mode and its bytes.
  func picture(of name: String = ".", asGitSees: Bool = false) throws -> String {
    let entries =
      asGitSees
      ? "! -type d \\( -perm -100 -printf '%p x %l\\n' -o -printf '%p - %l\\n' \\)" : "-printf '%p %y %m %l\\n'"
    return try shell(
      """
      cd \(name); find . -mindepth 1 -name .git -prune -o \(entries) | sort
      find . -name .git -prune -o -type f -print0 | sort -z | xargs -0r cksum
      """)
  }

  func begin(_ source: String = "agent", files: [String]? = nil) throws -> Writer {
    sessions += 1
    let writer = Writer(session: "s\(sessions)", source: source, patience: Dates.hour)
    try recorder.beginTurn(of: writer)
    try recorder.begin(Claims.Claim(writer, call: "", paths: files.map { Set($0.map(path)) }))
    return writer
  }

  /// One tool call for each script.
  @discardableResult func turn(_ scripts: String..., source: String = "agent") throws -> Int {
    try #require(try turn(scripts, source: source))
  }

  func turn(_ scripts: [String], source: String = "agent") throws -> Int? {
    let writer = try begin(source)
    for script in scripts {
      try shell(script)
      try recorder.end(call: "", of: writer.session)
      try recorder.begin(Claims.Claim(writer, call: "", paths: nil))
    }
    return try recorder.endTurn(of: writer.session)
  }

  func files(of turn: Int) throws -> [TurnFile] { try recorder.turn(turn, Contents(in: journal))?.files ?? [] }

  /// Such as "agent: modified a, renamed b", newest first.
  func turns() throws -> [String] {
    try recorder.turns(limit: 100).map { turn, files in
      let words = files.map {
        "\($0.status) \($0.path.relative(to: root))" + ($0.isUncertain ? "?" : "")
          + ($0.omission.map { " (\($0))" } ?? "")
      }
      return "\(turn.source): " + words.joined(separator: ", ")
    }
  }

  func plan(undoing turn: Int, sure: [String] = []) throws -> UndoPlan {
    try recorder.plan(undoing: turn, files: files(of: turn), sure: Set(sure.map(path)), Contents(in: journal))
  }

  @discardableResult func undo(_ turn: Int, sure: [String] = []) throws -> (turn: Int?, obstacles: [Reversal.Obstacle])
  {
    let done = try recorder.undo(plan(undoing: turn, sure: sure))
    return (done.turn, done.reversals.compactMap(\.obstacle))
  }

  func patch(of turn: Int, isExact: Bool = true) throws -> Patch {
    Patch(of: try files(of: turn), in: root, isExact: isExact, Contents(in: journal))
  }

  func stores(_ words: String) throws -> Bool { try shell("grep -rla '\(words)' ../state") != "" }

  func path(_ name: String) -> FilePath { root.appending(FilePath(name)) }
}
