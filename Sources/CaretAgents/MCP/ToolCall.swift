import CaretClient
import CaretRPC
import CaretSystem
import CaretText

/// A call of a tool whose arguments have been checked. Lines count from 1. `old` and `new` are `plain`.
package enum ToolCall {
  case read(FilePath, line: Int, limit: Int?, column: Int)
  case edit(FilePath, old: ArraySlice<UInt8>, new: ArraySlice<UInt8>, all: Bool, base: Int?)
  case write(FilePath, text: ArraySlice<UInt8>, base: Int?)
  case changes(FilePath)
  case editors
  case reveal(FilePath, lines: ClosedRange<Int>)

  private static let lineNumbers = 1...Int(Int32.max)

  init(_ tool: Tool, _ json: JSON?) throws {
    let arguments = Field(Field(json).given?.value ?? [:])
    guard (try? arguments.members()) != nil else { throw Failure("arguments must be an object") }
    let number = { (name: String) in try arguments[name].given?.integer(in: Self.lineNumbers) }
    switch tool {
    case .read:
      self = try .read(
        arguments["path"].filePath(), line: number("line") ?? 1, limit: number("limit"), column: number("column") ?? 1)
    case .edit:
      let old = LineEnding.lf.applied(to: try arguments["old"].fileText().hidingLoneCRs)
      let new = LineEnding.lf.applied(to: try arguments["new"].fileText().hidingLoneCRs)
      guard !old.isEmpty else { throw Failure("old is empty. Give some text to replace, or use write.") }
      guard old != new else { throw Failure("old and new are the same.") }
      self = try .edit(
        arguments["path"].filePath(), old: old, new: new, all: arguments["all"].given?.bool() ?? false,
        base: number("base"))
    case .write:
      self = try .write(arguments["path"].filePath(), text: arguments["text"].fileText(), base: number("base"))
    case .changes: self = .changes(try arguments["path"].filePath())
    case .editors: self = .editors
    case .reveal:
      let first = try arguments["line"].integer(in: Self.lineNumbers)
      let last = try number("endLine") ?? first
      guard last >= first else { throw Failure("endLine must not be before line.") }
      self = .reveal(try arguments["path"].filePath(), lines: first...last)
    }
  }
}

extension Field {
  func filePath() throws(RPCError) -> FilePath {
    let name = try string(atMost: 4096)
    guard !name.isEmpty, !name.utf8.contains(0) else { throw error("must name a file") }
    return FilePath(name)
  }

  fileprivate func fileText() throws(RPCError) -> ArraySlice<UInt8> {
    let text = try text()
    guard text.count <= documentSizeLimit else { throw error("is over the limit of \(documentSizeLimit >> 20) MiB") }
    guard !text.contains(0) else { throw error("holds a NUL, which would make the file binary") }
    return text
  }
}
