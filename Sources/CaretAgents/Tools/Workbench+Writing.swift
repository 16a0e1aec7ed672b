import CaretClient
import CaretRPC
import CaretRebase
import CaretStorage

/// `edit` and `write`.
extension Workbench {
  /// An answer names no more places than this.
  private static let mostPlaces = 10

  func edit(_ file: Target, replacing old: ArraySlice<UInt8>, with new: ArraySlice<UInt8>, all: Bool) throws -> String {
    let live = file.look.text
    var known = try knowledge(of: file) ?? Knowledge(text: live)
    guard file.look.isOnDisk || file.look.isOpen else { throw file.missing }
    // What is only in the live text, the agent has from `changes`, from a conflict or from its shell.
    var places = known.text.bytes.ranges(of: old)
    let isInLiveOnly = places.isEmpty
    let base = isInLiveOnly ? live : known.text
    if isInLiveOnly { places = live.bytes.ranges(of: old) }
    try require(places, of: old, in: base, all: all, file)
    guard base.count + places.count * (new.count - old.count) <= documentSizeLimit else {
      throw Failure("\(file.name) would be over the limit of \(documentSizeLimit >> 20) MiB.")
    }

    let edits = EditList(places.map { Edit($0, text: new) })
    let text = base.applying(edits)
    let result = try send(text.bytes[...], from: base, to: file, creating: false)
    if !isInLiveOnly {
      known.text = result.withoutConflicts(text)
    } else if result.conflicts.isEmpty {
      known.learn(edits.inverted(in: base).map { text.lines(touching: $0.range) }, of: text)
    }
    let touched = Set(edits.inverted(in: base).map { text.lines(touching: $0.range) })
    for lines in touched where text.lineEnd(lines.upperBound - 1) - text.lineStart(lines.lowerBound) <= Page.mostBytes {
      known.seen.add(lines, of: text)
    }
    known.wasOnDisk = file.look.isOnDisk
    knowledge[file.path] = known
    let missed = all ? result.text.bytes.ranges(of: old).count - text.bytes.ranges(of: old).count : 0
    let note = missed > 0 ? " Since your read they added old in \(counted(missed, "place")), NOT replaced." : ""
    return try report(result, of: text, from: base, on: file) + note
  }

  func write(_ given: ArraySlice<UInt8>, to file: Target) throws -> String {
    let look = file.look
    var known = try knowledge(of: file) ?? Knowledge(text: look.lastSaved)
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
    let text = Rope(LineEnding.lf.applied(to: bytes))
    if known.isRead { try requireSeen(droppedBy: text, known, file) }
    let result = try send(bytes, from: known.text, to: file, creating: !look.isOnDisk)
    var written = Knowledge(
      text: result.withoutConflicts(text), isRead: true, wasOnDisk: look.isOnDisk || result.outcome == .written)
    written.seen.add(written.text.bytes[...])
    knowledge[file.path] = written
    if !look.isOnDisk && !look.isOpen && result.conflicts.isEmpty {
      return "Created \(file.name), with \(counted(text.shownLineCount, "line"))."
    }
    guard text != known.text || text == result.text else {
      throw Failure(
        """
        \(file.name) was not changed, and does NOT hold this text: you sent what you last read or wrote, and others have \
        changed it since. Read it, and then write again if their changes are to go.
        """)
    }
    return try report(result, of: text, from: known.text, on: file)
  }

  private func report(_ result: WriteResult, of text: Rope, from base: Rope, on file: Target) throws -> String {
    let summary = try result.report(on: file.name, sent: text, mostPlaces: Self.mostPlaces)
    guard file.look.isUnsaved, result.outcome == .written || result.outcome == .unchanged,
      let disk = try? TextFile(reading: file.path).text
    else { return summary }
    // Where the user has typed what the agent wants, the write changes nothing, and so leaves it unsaved.
    let texts = [base.bytes[...], text.bytes[...], file.look.text.bytes[...], LineEnding.lf.applied(to: disk)]
    let lines = texts.map { Set($0.split(separator: .lf)) }
    let (old, new, live, saved) = (lines[0], lines[1], lines[2], lines[3])
    let lacksAdded = !new.subtracting(old).intersection(live).isSubset(of: saved)
    let keepsRemoved = !old.subtracting(new).subtracting(live).isDisjoint(with: saved)
    guard lacksAdded || keepsRemoved else { return summary }
    return summary + " But what the user had already typed of your change is NOT on disk until they save."
  }

  private func requireSeen(droppedBy text: Rope, _ known: Knowledge, _ file: Target) throws {
    guard let line = known.seen.firstDropped(by: TextChange(from: known.text, to: text.bytes[...])) else { return }
    let isLong = known.text.lineEnd(line) - known.text.lineStart(line) > Page.mostBytes
    throw Failure(
      """
      This would drop text of \(file.name) that you have not seen, from line \(line + 1). Nothing was changed. \
      \(isLong ? "That line is too long to show, so use edit." : "Use edit, or first read with line=\(line + 1).")
      """)
  }

  private func send(_ text: ArraySlice<UInt8>, from base: Rope, to file: Target, creating: Bool) throws -> WriteResult {
    do {
      return try WriteResult(file.visit.write(text, from: base, to: file.path, creating: creating))
    } catch let error as RPCError {
      throw Failure("\(file.name) was not changed: \(error.message)")
    } catch {
      throw Failure("\(file.name): \(Failure(error).message). Use read to see how the file stands.")
    }
  }

  private func require(_ places: [Range<Int>], of old: ArraySlice<UInt8>, in text: Rope, all: Bool, _ file: Target)
    throws
  {
    guard let first = places.first else {
      throw Failure(
        "old is not in \(file.name). Nothing was changed. Read the file, and copy the text exactly, blanks included.")
    }
    guard !all else { return }
    let overlapping = text.bytes(in: first.lowerBound + 1..<min(text.count, first.upperBound + old.count - 1))
    guard places.count > 1 || overlapping.firstRange(of: old) != nil else { return }
    let lines = places.prefix(Self.mostPlaces).map { "\(text.line(at: $0.lowerBound) + 1)" }.joined(separator: ", ")
    throw Failure(
      """
      old matches \(max(places.count, 2)) times in \(file.name), at line \(lines). Nothing was changed. Include more of \
      the text around it, or set all.
      """)
  }
}
