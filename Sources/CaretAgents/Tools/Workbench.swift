import CaretClient
import CaretRPC
import CaretRebase
import CaretStorage
import CaretSystem

/// The tools of one agent, and what it knows of each file.
final class Workbench {
  /// The file that a call is about.
  struct Target {
    let path: FilePath
    /// For answers.
    let name: String
    let look: Look
    let visit: Visit

    var missing: Failure { Failure("\(name) does not exist. To create it, use write.") }
  }

  /// A page of `read` has at most this many lines, unless more are asked for.
  private static let pageLines = 2000
  /// An answer names no more places than this.
  static let mostPlaces = 10

  let roots: Roots
  private let daemons: Daemons
  var readings: [FilePath: Readings] = [:]
  /// Those that each file had when it was last seen.
  private(set) var rights: [FilePath: Rights] = [:]
  private(set) var pageBytes = 0
  private var readCount = 0

  init(roots: Roots, daemons: Daemons) {
    self.roots = roots
    self.daemons = daemons
  }

  func perform(_ call: ToolCall, for agent: String) throws -> String {
    pageBytes = Page.bytes(for: agent)
    let fit = { [limit = pageBytes + 800] (text: String) in clipped(ArraySlice(text.utf8), to: limit, advice: "") }
    do { return try fit(answer(call, for: agent)) } catch { throw Failure(fit(Failure(error).message)) }
  }

  private func answer(_ call: ToolCall, for agent: String) throws -> String {
    let target = { [self] (given: FilePath) in
      let path = try roots.resolve(given)
      let visit = try daemons.connect(as: agent)
      let look = try visit.look(at: path, isSecret: roots.isSecret(given, resolved: path))
      rights[path] = Rights(of: path) ?? rights[path]
      return Target(path: path, name: Style.harmless(roots.name(of: path).description), look: look, visit: visit)
    }
    return switch call {
    case .read(let path, let line, let limit, let column):
      try read(target(path), from: line, limit: limit ?? Self.pageLines, column: column)
    case .edit(let path, let old, let new, let all, let base):
      try edit(target(path), replacing: old, with: new, all: all, base: base)
    case .write(let path, let text, let base): try write(text, to: target(path), base: base)
    case .changes(let path): try changes(of: target(path))
    case .editors: try editors(through: daemons.connect(as: agent))
    case .reveal(let path, let lines): try reveal(lines, of: target(path))
    }
  }

  /// What the agent knew of the file after that read, or knows now. Throws, once, if the file has gone since.
  func knowledge(of file: Target, base: Int?) throws -> Knowledge? {
    if readings[file.path]?.latest.wasOnDisk == true && !file.look.isOnDisk {
      readings[file.path] = nil
      throw Failure(
        """
        \(file.name) was deleted or renamed after you read it. Nothing was changed. Look for its new name, or call write \
        again to create it anew.
        """)
    }
    guard let base, file.look.isOnDisk || readings[file.path] != nil else { return readings[file.path]?.latest }
    guard let known = readings[file.path]?[base] else {
      throw Failure("base=\(base) is no recent read of \(file.name). Nothing was changed. Read it again.")
    }
    return known
  }

  private func read(_ file: Target, from line: Int, limit: Int, column: Int) throws -> String {
    let look = file.look
    guard look.isOnDisk || look.isOpen else {
      readings[file.path] = nil
      throw file.missing
    }
    let count = look.text.shownLineCount
    guard line <= max(count, 1) else { throw Failure("\(file.name) has only \(counted(count, "line")).") }
    let page = Page(
      of: look.text, lines: line - 1..<min(count, line - 1 + limit), column: column - 1, mostBytes: pageBytes)
    var known = readings[file.path]?.latest ?? Knowledge(text: look.text)
    known.read(page.lines, of: look.text)
    if !page.isCut { known.seen.add(page.lines, of: look.text) }
    known.wasOnDisk = look.isOnDisk
    readCount += 1
    readings[file.path, default: Readings(known)].add(known, as: readCount)

    let state =
      !look.isOnDisk
      ? ", only in the user's editor" : look.isUnsaved ? ", with unsaved typing" : look.isSecret ? ", as on disk" : ""
    guard count > 0 else { return "\(file.name) is empty\(state)." }
    let heading = "\(file.name), \(describe(lines: page.lines)) of \(count)\(state), base=\(readCount):\n"
    let rest = page.lines.upperBound < count ? "\nTo go on, read with line=\(page.lines.upperBound + 1)." : ""
    return heading + page.text + rest
  }

  private func changes(of file: Target) throws -> String {
    guard let known = readings[file.path]?.latest else {
      throw Failure("You have not read \(file.name) yet. Use read.")
    }
    guard file.look.isOnDisk || !known.wasOnDisk else { return "\(file.name) was deleted or renamed." }
    let diff = LineDiff(abridging: TextChange(from: known.text, to: file.look.text.bytes[...]))
      .unified(name: roots.name(of: file.path).bytes)
    guard !diff.isEmpty else { return "Nobody has changed \(file.name) since you last read or wrote it." }
    return clipped(diff[...], to: pageBytes, advice: "Use read for the rest.")
  }
}
