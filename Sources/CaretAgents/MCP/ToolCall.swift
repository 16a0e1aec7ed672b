import CaretClient
import CaretRPC
import CaretSystem
import CaretText

/// A call of a tool whose arguments have been checked. Lines count from 1.
package enum ToolCall {
  case read(FilePath, line: Int, limit: Int?)
  case edit(FilePath, old: ArraySlice<UInt8>, new: ArraySlice<UInt8>, all: Bool)
  case write(FilePath, text: ArraySlice<UInt8>)
  case changes(FilePath)
  case editors
  case reveal(FilePath, lines: ClosedRange<Int>)

  private static let lineNumbers = 1...Int(Int32.max)

  init(_ tool: Tool, _ json: JSON?) throws {
    let arguments = Field(Field(json).given?.value ?? [:])
    guard let given = try? arguments.members() else { throw Failure("arguments must be an object") }
    // A model that mixes up two sets of tools must not have half of its wish ignored.
    let names = tool.parameters.map(\.name)
    if let stray = given.first(where: { !names.contains($0.key) }) {
      let takes = names.isEmpty ? "no arguments" : names.joined(separator: ", ")
      throw Failure("\(tool.rawValue) has no argument \(RPCError.quoted(stray.key)). It takes \(takes).")
    }
    let number = { (name: String) in try arguments[name].given?.integer(in: Self.lineNumbers) }
    switch tool {
    case .read: self = try .read(arguments["path"].filePath(), line: number("line") ?? 1, limit: number("limit"))
    case .edit:
      let old = LineEnding.lf.applied(to: try arguments["old"].fileText())
      let new = LineEnding.lf.applied(to: try arguments["new"].fileText())
      guard !old.isEmpty else { throw Failure("old is empty. Give some text to replace, or use write.") }
      guard old != new else { throw Failure("old and new are the same.") }
      self = try .edit(arguments["path"].filePath(), old: old, new: new, all: arguments["all"].given?.bool() ?? false)
    case .write: self = try .write(arguments["path"].filePath(), text: arguments["text"].fileText())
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
