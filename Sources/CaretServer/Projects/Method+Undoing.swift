import CaretClosedFiles
import CaretProjects
import CaretRPC
import CaretRebase
import CaretStorage
import CaretSystem
import CaretWorkspace

extension Method {
  static let undoing: [Method] = [
    Method(name: "caret/undoTurn", isRequest: true) { try TurnUndo(call: $0).perform() },
    Method(name: "caret/keepTurn", isRequest: true, handler: keepTurn),
  ]

  /// Ends the change hunks that lie where the turn wrote.
  private static func keepTurn(_ call: Call) throws -> Reply {
    let (part, server) = (try TurnPart(call), call.server)
    let open = Set(server.workspace.documents.values.compactMap(server.projects.path))
    return try call.withTurn { recorder, listing, contents -> (closed: Int, open: [FilePath: TextChange]) in
      var (count, changes) = (0, [FilePath: TextChange]())
      for file in try part.files(of: listing.files, in: recorder.root, contents).files {
        guard let change = contents.change(from: file.before, to: file.ownResult(contents), at: file.path) else {
          continue
        }
        if open.contains(file.path) {
          changes[file.path] = change
        } else {
          count += try recorder.journal.keepChanges(of: file.path) { change.writtenRanges(in: $0).touch }
        }
      }
      return (count, changes)
    } then: { _, found in
      let author = Author(call.connection.client)
      func keep(in rest: ArraySlice<Document>, count: Int) -> Reply {
        guard let document = rest.first else { return .now(["resolved": .int(count)]) }
        guard document.isOpen, let change = server.projects.path(of: document).flatMap({ found.open[$0] }) else {
          return keep(in: rest.dropFirst(), count: count)
        }
        return server.change(document, cost: document.text.count + change.after.count) { document in
          let (text, written) = (document.text, change.writtenRanges(in: document.text))
          let isKept = { (hunk: Hunk) in hunk.kind == .change && written.touch(hunk.range(in: text)) }
          return (
            document.review.hunks.count(where: isKept), try document.resolve(using: .current, by: author, where: isKept)
          )
        } then: {
          keep(in: rest.dropFirst(), count: count + $0)
        }
      }
      let documents = server.workspace.documents.values.filter {
        server.projects.path(of: $0).map(found.open.keys.contains) == true
      }
      return keep(in: documents[...], count: found.closed)
    }
  }
}

/// One `caret/undoTurn`. The files are written, and the open documents merge that in as they do any declared write, so
/// unsaved typing stays in them and out of the files.
///
///     plan ──▶ announce to the documents ──▶ write ──▶ the documents merge ──▶ answer
private struct TurnUndo {
  let call: Call

  private var server: Server { call.server }
  private var author: Author {
    var author = Author(call.connection.client)
    (author.session, author.name) = ("#undo", "undo")
    return author
  }

  private var openFiles: [FilePath: DocumentFile] {
    var files: [FilePath: DocumentFile] = [:]
    for document in server.workspace.documents.values {
      server.projects.path(of: document).map { files[$0] = server.files[document] }
    }
    return files
  }

  func perform() throws -> Reply {
    let (part, open) = (try TurnPart(call), openFiles)
    let (paths, unsaved) = (Set(open.keys), Set(open.filter(\.value.document.hasUnsavedChanges).keys))
    return try call.withTurn { recorder, listing, contents in
      let (files, named) = try part.files(of: listing.files, in: recorder.root, contents)
      let plan = try recorder.plan(undoing: listing.turn.id, files: files, sure: named, unsaved: unsaved, contents)
      var texts: [FilePath: AnnouncedWrite.Content] = [:]
      for each in plan.reversals where paths.contains(each.destination) && !each.changesNothing {
        let base = contents.text(of: each.present, at: each.path).map { Rope($0.text) }
        texts[each.destination] = contents.text(of: each.target, at: each.path).map {
          .whole(LineEnding.lf.applied(to: $0.text), base: base)
        }
      }
      return (plan: plan, texts: texts)
    } then: { project, planned in
      let files = openFiles.filter { planned.texts[$0.key] != nil }
      return try refresh(Array(files.values)[...]) {
        for (path, file) in files {
          planned.texts[path].map { file.announced.add(AnnouncedWrite($0, by: author)) }
        }
        return try server.projects.ask(project) { recorder in
          let done = try recorder.undo(planned.plan)
          for each in done.reversals where !paths.contains(each.path) {
            for merge in each.conflicts {
              try recorder.journal.write { try $0.keepConflicts(of: merge, source: "undo", in: each.destination) }
            }
          }
          return (done: done, stranded: Set(done.reversals.filter(\.isStranded).map(\.path)))
        } then: { done, stranded in
          try refresh(Array(files.values)[...]) {
            .now(conclude(done.turn, done.reversals, stranded: stranded, in: project.root, files))
          }
        }
      }
    }
  }

  private func refresh(_ files: ArraySlice<DocumentFile>, then next: @escaping () throws -> Reply) throws -> Reply {
    guard let file = files.first else { return try next() }
    return try server.catchUp(withFileOf: file.document) { try refresh(files.dropFirst(), then: next) }
  }

  private func conclude(
    _ turn: Int?, _ reversals: [Reversal], stranded: Set<FilePath>, in root: FilePath, _ files: [FilePath: DocumentFile]
  )
    -> JSON
  {
    let open = openFiles
    var rows: [(json: JSON, isWhole: Bool, hasChanged: Bool)] = []
    for var each in reversals {
      if files[each.destination]?.announced.remove(of: author.session)?.conflicts.isEmpty == false {
        each.obstacle = each.obstacle ?? .conflict
      }
      if let document = open[each.path]?.document, server.loans.mayLend(document) {
        for merge in each.conflicts {
          let kept = KeptHunks(conflictsOf: merge, source: "undo").carried(onto: document.text)
          server.publish(document.restore(kept, from: document.snapshot))
        }
      }
      guard let json = JSON(each, isStranded: stranded.contains(each.path), in: root) else { continue }
      rows.append((json, each.obstacle == nil, !each.changesNothing && !each.isFolder))
    }
    let (changed, left) = (rows.count(where: \.hasChanged), rows.count { !$0.isWhole })
    let files = { (count: Int) in "\(count) \(count == 1 ? "file" : "files")" }
    let summary = turn.map { "Took back changes in \(files(changed)), as turn \($0)." } ?? "Nothing was changed."
    return [
      "turn": turn.map(JSON.int) ?? .null, "complete": .bool(left == 0), "files": .array(rows.map(\.json)),
      "summary": .string(summary + (left == 0 ? "" : " \(files(left)) could not be taken back in full.")),
    ]
  }
}

extension JSON {
  /// Nil for a folder of which there is nothing to say.
  fileprivate init?(_ reversal: Reversal, isStranded: Bool, in root: FilePath) {
    guard !reversal.isFolder || isStranded || reversal.obstacle != nil else { return nil }
    let action =
      switch (reversal.present, reversal.target) {
      case _ where reversal.changesNothing || isStranded: "unchanged"
      case _ where reversal.destination != reversal.path: "renamed"
      case (_, nil): "removed"
      case (nil, _): "created"
      default: "restored"
      }
    let problem: (name: String, words: String)? =
      switch reversal.obstacle {
      case nil: nil
      case .conflict: ("conflict", "the same text was changed later, and that change was kept")
      case .uncertain:
        ("uncertain", "another command ran meanwhile, so its writer is uncertain; name the file to take it back")
      case .unrecorded(let omission): ("unrecorded", "it was not recorded: \(omission.words)")
      case .unsaved: ("unsaved", "an editor has unsaved typing in it")
      case .blocked: ("blocked", "something else is in its place")
      case .failed(let cause): ("failed", cause)
      }
    let from = reversal.destination == reversal.path ? nil : reversal.path.relative(to: root).description
    let name = (from.map { $0 + " -> " } ?? "") + reversal.destination.relative(to: root).description
    let remark = problem?.words ?? (isStranded ? "the folder still holds other files" : nil)
    self = JSON(naming: reversal.destination, in: root).adding([
      "action": .string(action), "from": from.map(JSON.string) ?? .null,
      "problem": problem.map { .string($0.name) } ?? .null,
      "row": .string(
        (action + String(repeating: " ", count: 11 - action.count) + name + (remark.map { ": " + $0 } ?? "")).asOneLine),
    ])
  }
}

extension FileVersion.Omission {
  fileprivate var words: String {
    switch self {
    case .secret: "it is secret"
    case .ignored: "git ignored it"
    case .tooLarge: "it is too large"
    case .unreadable: "it could not be read"
    case .noRoom: "too much changed at once for the journal"
    case .lost: "neither the journal nor git has its text"
    }
  }
}

extension TextChange {
  /// Where what it wrote lies in a later text, in order.
  fileprivate func writtenRanges(in later: Rope) -> [Range<Int>] {
    let since = TextChange(from: after, to: later.bytes[...])
    return edits.inverted(in: before).map { since.carry(Selection($0.range)).range }.sorted {
      $0.lowerBound < $1.lowerBound
    }
  }
}

extension Reversal {
  /// Whether it is a folder that should have gone, and is still there.
  fileprivate var isStranded: Bool { isFolder && present != nil && target == nil && Disk.Stamp(path) != nil }
}
