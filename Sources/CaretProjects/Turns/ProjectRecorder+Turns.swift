import CaretRebase
import CaretStorage
import CaretSystem

/// Reads a project's history.
extension ProjectRecorder {
  package typealias Listing = (turn: Turn, files: [TurnFile])
  /// Who wrote a line. An editor's has no turn.
  package typealias Origin = (source: String, turn: Turn?, isUncertain: Bool)

  /// Those that changed a file, newest first.
  package func turns(limit: Int) throws -> [Listing] {
    try look()
    return try write { try $0.turns(of: $1, limit: limit) }.compactMap { turn in
      let files = try files(ofTurn: turn.id, Contents(in: journal)).filter { !$0.isFolder }
      return files.isEmpty ? nil : (turn, files)
    }
  }

  /// Nil if the project has no such turn. Its folders are among its files.
  package func turn(_ id: Int, _ contents: Contents) throws -> Listing? {
    try look()
    guard let turn = try write({ try $0.turn(id, of: $1) }), case let files = try files(ofTurn: id, contents),
      !files.isEmpty
    else { return nil }
    return (turn, files)
  }

  /// The turn that changed a file last, if that was after `time`.
  package func lastTurn(of path: FilePath, since time: Int, _ contents: Contents) throws -> Listing? {
    try look()
    let last = try write { try $0.steps(of: path, in: $1, limit: 8) }.first { !$0.turns.isEmpty && $0.time >= time }
    return try last.flatMap { try turn($0.turns[0], contents) }
  }

  /// For each line of `text`, which is the file's present text. Nil is older than the journal.
  ///
  /// - Parameter text: nil for what is on disk.
  package func blame(_ path: FilePath, text: Rope?) throws -> [Origin?] {
    try look()
    let contents = Contents(in: journal)
    let charset = try journal.read { try $0.namedCharset(of: path) } ?? nil
    let onDisk = { Rope(try TextFile(reading: path, as: Decoding(named: charset)).text) }
    var blame = Blame<Origin>(try text ?? onDisk())
    if text != nil { blame.goBack(to: (try? onDisk()) ?? Rope(), blaming: ("editor", nil, false)) }
    var steps = try write { try $0.steps(of: path, in: $1) }[...]
    while !blame.isDone, var step = steps.popFirst() {
      guard let after = contents.text(of: step.after, at: path) else { continue }
      // A turn answers for what it did in all, and not for a line that it took out and put back.
      while let older = steps.first, !step.turns.isEmpty, older.turns == step.turns, step.before != nil,
        older.after == step.before
      {
        step.before = steps.removeFirst().before
      }
      if step.before == nil, let turn = step.turns.first,
        let from = try files(ofTurn: turn, contents).first(where: { $0.path == step.path })?.from,
        case let earlier = try write({ try $0.steps(of: from, in: $1) }),
        let deletion = earlier.firstIndex(where: { $0.after == nil && $0.turns.contains(turn) })
      {
        step.before = earlier[deletion].before
        steps = earlier[(deletion + 1)...].filter { $0.id < step.id }[...]
      }
      let origin: Origin = try write { store, _ in
        (try store.source(of: step), try step.turns.count == 1 ? store.turn(step.turns[0]) : nil, step.turns.count > 1)
      }
      blame.goBack(to: Rope(after.text), blaming: nil)
      guard step.before?.omission == nil else { break }
      blame.goBack(to: Rope(contents.text(of: step.before, at: path)?.text ?? []), blaming: origin)
    }
    return blame.origins
  }

  func files(ofTurn turn: Int, _ contents: Contents) throws -> [TurnFile] {
    TurnFile.all(of: try write { store, _ in try store.steps(ofTurn: turn) }, contents)
  }
}
