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

  let roots: Roots
  private let daemons: Daemons
  var knowledge: [FilePath: Knowledge] = [:]

  init(roots: Roots, daemons: Daemons) {
    self.roots = roots
    self.daemons = daemons
  }

  func perform(_ call: ToolCall, for agent: String) throws -> String {
    let target = { [roots, daemons] (given: FilePath) in
      let path = try roots.resolve(given)
      let visit = try daemons.connect(as: agent)
      let name = Style.harmless(roots.name(of: path).description)
      return Target(path: path, name: name, look: try visit.look(at: path), visit: visit)
    }
    return switch call {
    case .read(let path, let line, let limit): try read(target(path), from: line, limit: limit ?? Self.pageLines)
    case .edit(let path, let old, let new, let all): try edit(target(path), replacing: old, with: new, all: all)
    case .write(let path, let text): try write(text, to: target(path))
    case .changes(let path): try changes(of: target(path))
    case .editors: try editors(through: daemons.connect(as: agent))
    case .reveal(let path, let lines): try reveal(lines, of: target(path))
    }
  }

  /// What the agent knows of the file. Throws, once, if the file has gone since.
  func knowledge(of file: Target) throws -> Knowledge? {
    guard knowledge[file.path]?.wasOnDisk == true, !file.look.isOnDisk else { return knowledge[file.path] }
    knowledge[file.path] = nil
    throw Failure(
      """
      \(file.name) was deleted or renamed after you read it. Nothing was changed. Look for its new name, or call write \
      again to create it anew.
      """)
  }

  private func read(_ file: Target, from line: Int, limit: Int) throws -> String {
    let look = file.look
    guard look.isOnDisk || look.isOpen else {
      knowledge[file.path] = nil
      throw file.missing
    }
    let count = look.text.shownLineCount
    guard line <= max(count, 1) else { throw Failure("\(file.name) has only \(counted(count, "line")).") }
    let page = Page(of: look.text, lines: line - 1..<min(count, line - 1 + limit))
    var known = knowledge[file.path] ?? Knowledge(text: look.text)
    known.read(page.lines, of: look.text)
    if !page.isCut { known.seen.add(page.lines, of: look.text) }
    known.wasOnDisk = look.isOnDisk
    knowledge[file.path] = known

    let state = !look.isOnDisk ? ", only in the user's editor" : look.isUnsaved ? ", with unsaved typing" : ""
    guard count > 0 else { return "\(file.name) is empty\(state)." }
    let heading = "\(file.name), \(describe(lines: page.lines)) of \(count)\(state):\n"
    let rest = page.lines.upperBound < count ? "\nTo go on, read with line=\(page.lines.upperBound + 1)." : ""
    return heading + page.text + rest
  }

  private func changes(of file: Target) throws -> String {
    guard let known = knowledge[file.path] else { throw Failure("You have not read \(file.name) yet. Use read.") }
    guard file.look.isOnDisk || !known.wasOnDisk else { return "\(file.name) was deleted or renamed." }
    let diff = LineDiff(TextChange(from: known.text, to: file.look.text.bytes[...]))
      .unified(name: roots.name(of: file.path).bytes)
    guard !diff.isEmpty else { return "Nobody has changed \(file.name) since you last read or wrote it." }
    return clipped(diff[...], to: Page.mostBytes, advice: "Use read for the rest.")
  }
}
