import CaretClient
import CaretRPC
import CaretRebase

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
    known.wasOnDisk = file.look.isOnDisk
    knowledge[file.path] = known
    return try result.report(on: file.name, sent: text, mostPlaces: Self.mostPlaces)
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
    let result = try send(bytes, from: known.text, to: file, creating: !look.isOnDisk)
    knowledge[file.path] = Knowledge(
      text: result.withoutConflicts(text), isRead: true, wasOnDisk: look.isOnDisk || result.outcome == .written)
    if !look.isOnDisk && !look.isOpen && result.conflicts.isEmpty {
      return "Created \(file.name), with \(counted(text.shownLineCount, "line"))."
    }
    return try result.report(on: file.name, sent: text, mostPlaces: Self.mostPlaces)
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
