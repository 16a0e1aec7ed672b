import CaretProjects
import CaretStorage
import CaretSystem
import Foundation

/// After any file operations in a turn, undoing it gives the earlier tree, and undoing that gives the later one.
/// It works on real files, in a temporary folder with no repository.
final class ProjectLaws {
  /// Few names, so that files, folders and links keep taking each other's places.
  private static let names = ["a", "b", "a/a", "a/b", "b/a", "a/a/a", "é x\n"]
  private static let mostOperations = 8

  private let files = FileManager()
  private let folder: FilePath
  private let root: String

  init() throws {
    folder = try FileSystem.makeTemporaryFolder().canonical
    root = "\(folder)/root"
    try files.createDirectory(atPath: root, withIntermediateDirectories: false)
  }

  deinit { try? files.removeItem(atPath: "\(folder)") }

  func play(_ choices: inout Choices) throws {
    let settings = JournalSettings(folder: folder.appending("state"))
    let journal = Journal(settings)
    defer { journal.close() }
    let recorder = ProjectRecorder(at: FilePath(root), journal: journal) { settings }
    let undo = { (turn: Int) in
      let contents = Contents(in: journal)
      let files = try recorder.turn(turn, contents)?.files ?? []
      return try recorder.undo(recorder.plan(undoing: turn, files: files, sure: [], contents)).turn
    }
    operate(&choices)
    try recorder.look()
    let earlier = try tree()
    let writer = Writer(session: "session", source: "agent", patience: Dates.hour)
    try recorder.beginTurn(of: writer)
    for _ in 0...choices.below(2) {
      try recorder.begin(Claims.Claim(writer, call: "", paths: nil))
      operate(&choices)
      try recorder.end(call: "", of: writer.session)
    }
    let (turn, later) = (try recorder.endTurn(of: writer.session), try tree())
    try describing("\(earlier) became \(later)") {
      let undone = try turn.flatMap(undo)
      try require(tree() == earlier, "undo gives the earlier tree")
      _ = try undone.flatMap(undo)
      try require(tree() == later, "undoing that gives the later one")
    }
  }

  /// Many operations are impossible where they fall, and then change nothing.
  private func operate(_ choices: inout Choices) {
    for _ in 0..<choices.below(Self.mostOperations) {
      let (path, other) = ("\(root)/\(choices.pick(Self.names))", "\(root)/\(choices.pick(Self.names))")
      switch choices.below(8) {
      case 0: mkdir(path, 0o755)
      case 1: rename(path, other)
      case 2: symlink("/nowhere/\(choices.below(2))", path)
      case 3: chmod(path, choices.pick([0o755, 0o744]))
      case 4: try? files.removeItem(atPath: path)
      case 5: try? Data((0..<choices.below(6)).map { _ in UInt8(choices.below(256)) }).write(to: URL(filePath: path))
      default: try? Data(choices.text(most: 6).utf8).write(to: URL(filePath: path))
      }
    }
  }

  /// Each path with its mode, and its bytes or where it leads.
  private func tree() throws -> [String] {
    try files.subpathsOfDirectory(atPath: root).sorted().map { name in
      let path = "\(root)/\(name)"
      var status = stat()
      lstat(path, &status)
      // Foundation's own reading leaks for an empty file.
      let bytes = (try? Disk.read(FilePath(path)) { _ in .max }) ?? []
      return "\(name) \(status.st_mode) " + ((try? files.destinationOfSymbolicLink(atPath: path)) ?? "\(bytes)")
    }
  }
}
