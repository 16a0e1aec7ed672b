import CaretClient
import CaretRPC
import CaretStorage
import CaretText

/// `editors` and `reveal`.
extension Workbench {
  func editors(through visit: Visit) throws -> String {
    var lines: [String] = []
    for file in try visit.ask("caret/editors")?["files"].elements() ?? [] {
      guard let path = FileURI.path(of: try file["uri"].string(atMost: .max)), roots.contains(path.canonical) else {
        continue
      }
      lines.append(Style.harmless(roots.name(of: path).description) + (try file["unsaved"].bool() ? " (unsaved)" : ""))
      lines += try file["views"].elements().flatMap(Self.lines(ofView:))
    }
    guard !lines.isEmpty else { return "No editor has a file of these folders open." }
    return lines.joined(separator: "\n")
  }

  func reveal(_ lines: ClosedRange<Int>, of file: Target) throws -> String {
    let text = file.look.text
    let closed = Failure(
      "No editor has \(file.name) open, so there is nothing to scroll. Name the lines in your answer.")
    guard !file.look.isSecret else { throw Failure("\(file.name) is secret, so no editor shows it for you.") }
    guard file.look.isOpen else { throw closed }
    let count = max(text.shownLineCount, 1)
    guard lines.lowerBound <= count else { throw Failure("\(file.name) has only \(counted(count, "line")).") }
    let shown = lines.lowerBound - 1..<min(lines.upperBound, count)
    let range: JSON = [
      "start": ["line": .int(shown.lowerBound), "character": 0],
      "end": ["line": .int(shown.upperBound - 1), "character": 0],
    ]
    guard let result = try file.visit.ask("caret/reveal", about: file.path, ["range": range, "wait": true]) else {
      throw closed
    }
    if try result["shown"].integer() > 0 { return "Showed the user \(describe(lines: shown)) of \(file.name)." }
    if try result["typing"].integer() > 0 { return "Not shown: the user is typing in \(file.name). Try again later." }
    return "Not shown: \(file.name) is open, but in no window that caretd can scroll."
  }

  private static func lines(ofView view: Field) throws -> [String] {
    let client = "  " + Style.harmless(try view["client"].given?.string() ?? "an editor")
    let selections = try view["selections"].elements()
    let more = try view["selectionCount"].integer() - selections.count
    let lines = try selections.map { selection in
      let caret = try Position(selection["active"]).line
      let first = min(caret, try Position(selection["anchor"]).line)
      let text = try selection["text"].text()
      let start = "\(client): caret on line \(caret + 1)"
      guard !text.isEmpty else { return start }
      let cut = try selection["isCut"].bool() ? "\n[The selection goes on.]" : ""
      return "\(start), selected:\n\(numbered(text, from: first))\(cut)"
    }
    return lines + (more > 0 ? ["\(client): \(more) more"] : [])
  }
}
