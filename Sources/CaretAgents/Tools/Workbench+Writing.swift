import CaretClient
import CaretRPC
import CaretRebase
import CaretStorage

/// `write`, and what it shares with `edit`.
extension Workbench {
  func write(_ given: ArraySlice<UInt8>, to file: Target, base number: Int?) throws -> String {
    let look = file.look
    var known = try knowledge(of: file, base: number) ?? Knowledge(text: look.lastSaved)
    if !known.isRead {
      guard !look.isOnDisk || look.text.isEmpty else {
        throw Failure("\(file.name) exists, and you have not read it. Read it first, so that nothing in it is lost.")
      }
      known.text = look.lastSaved
    }
    // A file keeps its own byte order mark, which is no part of its text.
    let mark = "\u{FEFF}".utf8
    let hasMark = look.isOnDisk && given.starts(with: mark) && known.text.scalar(at: 0) != "\u{FEFF}"
    let bytes = given.dropFirst(hasMark ? mark.count : 0)
    let text = Rope(bytes.plain)
    guard !text.hasLineNumbers(addedTo: known.text) else {
      throw Failure("This text has the line numbers of read in it. Nothing was changed. Send it without them.")
    }
    if known.isRead { try requireSeen(droppedBy: text, known, file) }
    let latest = known.text
    if number == nil && known.isRead { known.text = readings[file.path]?.base(of: text) ?? latest }
    if !look.isOnDisk, let rights = rights[file.path] {
      try look.isOpen ? rights.makeFolders(above: file.path) : rights.create(file.path).close()
    }
    let result = try send(Rope(bytes), from: known.text, to: file, creating: !look.isOnDisk)
    var written = Knowledge(
      text: result.withoutConflicts(text), isRead: true, wasOnDisk: look.isOnDisk || result.outcome == .written)
    written.seen.add(written.text.bytes[...])
    readings[file.path, default: Readings(written)].advance(number, to: written)
    if !look.isOnDisk && !look.isOpen && result.conflicts.isEmpty {
      return "Created \(file.name), with \(counted(text.shownLineCount, "line"))."
    }
    guard text != known.text || text == result.text else {
      readings[file.path]?.isToOverwrite = true
      throw Failure(
        """
        \(file.name) was not changed, and does NOT hold this text: you sent what you last read or wrote, and others have \
        changed it since. Read it, and then write with that base if their changes are to go.
        """)
    }
    let summary = try report(result, of: text, from: known.text, on: file)
    guard known.text != latest else { return summary }
    let kept = LineDiff(abridging: TextChange(from: known.text, to: latest.bytes[...])).unified(
      name: roots.name(of: file.path).bytes, context: 0)
    return """
      \(summary)
      Your text lacks these changes, which were made between two reads. They were KEPT. If they are to go, read the \
      file, and write with that base.
      \(String(utf8: kept))
      """
  }

  func report(_ result: WriteResult, of text: Rope, from base: Rope, on file: Target) throws -> String {
    let change = TextChange(from: base, to: text)
    let missing = result.missingLines(of: change, after: file.look.text)
    let summary = try result.report(on: file.name, sent: text, missing: missing, mostPlaces: Self.mostPlaces)
    guard file.look.isUnsaved, result.outcome == .written || result.outcome == .unchanged else { return summary }
    // Where the user has typed what the agent wants, the write changes nothing, and so leaves it unsaved.
    let lines = LineDiff(change).blocks
    let (old, new) = (Set(lines.flatMap(\.removed)), Set(lines.flatMap(\.added)))
    let (added, removed) = (new.subtracting(old), old.subtracting(new))
    let made = LineDiff(TextChange(from: file.look.text, to: result.text)).blocks
    let typed = (added: added.subtracting(made.flatMap(\.added)), removed: removed.subtracting(made.flatMap(\.removed)))
    guard !typed.added.isEmpty || !typed.removed.isEmpty, let disk = try? TextFile(reading: file.path).text else {
      return summary
    }
    let (live, saved) = (Set(file.look.text.lfLines(in: 0..<file.look.text.count)), Rope(disk.plain))
    let onDisk = Set(saved.lfLines(in: 0..<saved.count))
    let lacksAdded = !typed.added.intersection(live).isSubset(of: onDisk)
    let keepsRemoved = !typed.removed.subtracting(live).isDisjoint(with: onDisk)
    guard lacksAdded || keepsRemoved else { return summary }
    return summary + " But what the user had already typed of your change is NOT on disk until they save."
  }

  private func requireSeen(droppedBy text: Rope, _ known: Knowledge, _ file: Target) throws {
    guard
      let line = known.seen.firstDropped(by: TextChange(from: known.text, to: text.bytes[...]), pageBytes: pageBytes)
    else { return }
    let isLong = known.text.lineEnd(line) - known.text.lineStart(line) > pageBytes
    throw Failure(
      """
      This would drop text of \(file.name) that you have not seen, from line \(line + 1). Nothing was changed. \
      \(isLong ? "That line is too long to show, so use edit." : "Use edit, or first read with line=\(line + 1).")
      """)
  }

  func send(_ text: Rope, from base: Rope, to file: Target, creating: Bool) throws -> WriteResult {
    do {
      return try WriteResult(
        file.visit.write(text, from: base, to: file.path, creating: creating, after: file.look), sent: text)
    } catch let error as RPCError {
      throw Failure("\(file.name) was not changed: \(error.message)")
    } catch {
      throw Failure("\(file.name): \(Failure(error).message). Use read to see how the file stands.")
    }
  }
}

extension Rope {
  /// Whether most of its lines start with a number and a tab, and are more like those of `base` without that.
  fileprivate func hasLineNumbers(addedTo base: Rope) -> Bool {
    let lines = bytes.split(separator: .lf)
    let bare = lines.compactMap { line -> ArraySlice<UInt8>? in
      let start = line.drop { $0 == .space }
      let rest = start.drop { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains($0) }
      return rest.count < start.count && rest.first == .tab ? rest.dropFirst() : nil
    }
    guard 2 * bare.count > lines.count, case let known = Set(base.bytes.split(separator: .lf)) else { return false }
    return bare.count(where: known.contains) > lines.count(where: known.contains)
  }
}
