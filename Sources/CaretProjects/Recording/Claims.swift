import CaretStorage
import CaretSystem

/// Who is at work in a project. What changes between the start and the end of a claim is its writer's.
///
///     first    ├── sed ──────┤
///     second           ├── make ──────┤        ├ Write a.py ┤
///     writer    first   unsure second    disk   second for a.py, disk for the rest
package struct Claims {
  /// One tool call or command.
  package struct Claim: Sendable {
    package let writer: Writer
    package let call: String
    /// Nil if it may write any file.
    package let paths: Set<FilePath>?
    /// Whether it writes through a document. It then gives way to the hooks' claim for the same tool call.
    package var isThroughDocument = false
    /// One whose end never comes is dropped after this many milliseconds.
    package var patience = 15 * Dates.minute

    package init(_ writer: Writer, call: String, paths: Set<FilePath>?) {
      self.writer = writer
      self.call = call
      self.paths = paths
    }
  }

  private var all: [(claim: Claim, ends: Int)] = []

  var namedPaths: Set<FilePath> { all.reduce(into: []) { $0.formUnion($1.claim.paths ?? []) } }

  /// When the oldest began.
  var start: Int? { all.map { $0.ends - $0.claim.patience }.min() }

  /// Whether the session may write any file.
  func isRunning(_ session: String) -> Bool {
    all.contains { $0.claim.writer.session == session && $0.claim.paths == nil }
  }

  mutating func add(_ claim: Claim, now: Int) { all.append((claim, now + claim.patience)) }

  /// With no `call`, all of the session's.
  mutating func remove(session: String, call: String? = nil) {
    let isOwn = { (claim: Claim) in claim.writer.session == session }
    guard let call else { return all.removeAll { isOwn($0.claim) } }
    if let index = all.firstIndex(where: { isOwn($0.claim) && $0.claim.call == call }) { all.remove(at: index) }
  }

  mutating func expire(now: Int) { all.removeAll { $0.ends < now } }

  func names(_ path: FilePath) -> Bool { all.contains { $0.claim.paths?.contains(path) == true } }

  func isThroughDocument(_ path: FilePath) -> Bool {
    all.contains { $0.claim.isThroughDocument && $0.claim.paths?.contains(path) == true }
  }

  /// One for each session that may have changed it. A claim that names the file, or a file in the folder, comes first.
  func writers(of path: FilePath, isFolder: Bool) -> [Writer] {
    let named = all.map(\.claim).filter { claim in
      guard let paths = claim.paths else { return false }
      return paths.contains(path) || (isFolder && claim.writer.undoes == nil && paths.contains { $0.isInside(path) })
    }
    let ranks = [named.filter { !$0.isThroughDocument }, named, all.map(\.claim).filter { $0.paths == nil }]
    var sessions: Set<String> = []
    return (ranks.first { !$0.isEmpty } ?? []).map(\.writer).filter { sessions.insert($0.session).inserted }
  }
}

extension Writer {
  /// For what nobody claims.
  static let disk = Writer(session: "disk", source: "disk", patience: 2000)
  static let git = Writer(session: "git", source: "git", patience: Dates.minute)

  static func undo(of turn: Int) -> Writer {
    var writer = Writer(session: "undo", source: "undo", label: "Undo turn \(turn)", patience: 365 * Dates.day)
    writer.undoes = turn
    return writer
  }
}
