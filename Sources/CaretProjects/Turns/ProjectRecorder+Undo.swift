import CaretStorage
import CaretSystem

/// The whole of an undo, worked out and checked. Making one writes nothing.
package struct UndoPlan: Sendable {
  package let turn: Int
  /// By path.
  package internal(set) var reversals: [Reversal]
  /// The bytes that the journal lacks, such as those of merges.
  let held: [[UInt8]: [UInt8]]

  package func contents(in journal: Journal) -> Contents {
    let contents = Contents(in: journal)
    for (id, bytes) in held { contents.hold(bytes, as: id) }
    return contents
  }
}

extension ProjectRecorder {
  /// - Parameters:
  ///   - files: some or all of the turn's.
  ///   - sure: those whose uncertain steps are to go too.
  ///   - unsaved: the files that editors have typing in.
  package func plan(
    undoing turn: Int, files: [TurnFile], sure: Set<FilePath> = [], unsaved: Set<FilePath> = [], _ contents: Contents
  ) throws -> UndoPlan {
    try look()
    let settings = try settings()
    let present = { [self] (path: FilePath) -> FileVersion? in
      var reader = FileReader(settings)
      guard mayRecord(path) else { return nil }
      if let known = tree[path]?.version, !known.hasContent || contents.bytes(of: known) != nil,
        !restless.contains(path)
      {
        return known
      }
      return reader.read(path, into: contents, now: Dates.now)?.version
    }
    var reversals = try files.filter { mayRecord($0.path) }.map { file in
      var path = file.path
      if file.after.asFile != nil && present(path) == nil {
        // An undo that was cut off may have moved it back already.
        let isBack = file.from.map { present($0).asFile != nil } == true
        path =
          try isBack ? file.from ?? path : whereabouts(of: path, after: file.steps[file.steps.count - 1].id, contents)
      }
      var reversal = Reversal(of: file, at: path, present: present(path), isSure: sure.contains(file.path), contents)
      if reversal.target.asFile == nil && reversal.present.asFile != nil && unsaved.contains(path) {
        reversal.leave(.unsaved)
      }
      return reversal
    }
    // One that stays may be in the way of another.
    var isSettled = false
    while !isSettled {
      isSettled = true
      let vacated = Set(
        reversals.filter { $0.destination != $0.path || $0.target?.kind != $0.present?.kind }.map(\.path))
      for (index, each) in reversals.enumerated() where !each.changesNothing && each.target != nil {
        let isFree = { (path: FilePath, mayBeFolder: Bool) in
          let kind = try? FileStatus(of: path, followingLink: false).kind
          return kind == nil || vacated.contains(path) || (mayBeFolder && kind == .folder)
        }
        let folders = each.destination.ancestors.prefix { $0 != self.root }.reversed()
        let way = folders.prefix { !vacated.contains($0) }
        let isNew = each.present == nil || each.destination != each.path
        guard
          !way.allSatisfy({ isFree($0, true) })
            || (isNew && way.count == folders.count && !isFree(each.destination, false))
        else { continue }
        reversals[index].leave(.blocked)
        isSettled = false
      }
    }
    let reopened = Set(reversals.filter { !$0.changesNothing && $0.present?.kind == .folder }.map(\.path))
    for folder in Set(reversals.filter { !$0.changesNothing }.flatMap { [$0.path.parent, $0.destination.parent] })
    where !reopened.contains(folder) && (try? FileStatus(of: folder, followingLink: false).kind) == .folder {
      try FileSystem.requireWritable(folder)
    }
    return UndoPlan(turn: turn, reversals: reversals, held: contents.held)
  }

  /// Carries it out as a turn of its own, and gives that turn's id if anything changed.
  package func undo(_ plan: UndoPlan) throws -> (turn: Int?, reversals: [Reversal]) {
    let writer = Writer.undo(of: plan.turn)
    let changing = plan.reversals.filter { !$0.changesNothing }
    guard !changing.isEmpty else { return (nil, plan.reversals) }
    let folders = changing.flatMap { $0.destination.ancestors.prefix { $0 != self.root } }.filter {
      Disk.Stamp($0) == nil
    }
    try beginTurn(of: writer)
    try begin(Claims.Claim(writer, call: "", paths: Set(changing.flatMap { [$0.path, $0.destination] } + folders)))
    var restorer = Restorer(root: root, reversals: plan.reversals, contents: plan.contents(in: journal))
    restorer.run()
    return (try endTurn(of: writer.session), restorer.reversals)
  }

  /// Where later turns have renamed a file to.
  private func whereabouts(of path: FilePath, after step: Int, _ contents: Contents) throws -> FilePath {
    let later = try write { try $0.steps(of: path, in: $1) }
    guard let deletion = later.last(where: { $0.id > step && $0.after == nil }), let turn = deletion.turns.first,
      let renamed = try files(ofTurn: turn, contents).first(where: { $0.from == path })
    else { return path }
    let last = max(deletion.id, renamed.steps[renamed.steps.count - 1].id)
    return tree[renamed.path] != nil ? renamed.path : try whereabouts(of: renamed.path, after: last, contents)
  }
}
