import CaretRPC
import CaretSystem
import CaretText
import Testing

/// An editor that holds lines, as Vim does, and follows "Writing an extension". It is handed messages and gives others.
struct LineEditor {
  var lines: [[UInt8]]
  var hasFinalEol: Bool
  var isModified = false
  var isOpen = false
  var outbox: [Message] = []
  let uri: JSON
  private let fileEol: JSON
  private(set) var version = 0
  private var opening = 0
  private var applied = 0

  init(uri: JSON, text: String, fileEol: JSON = "\n") {
    let bytes = Array(text.utf8)
    hasFinalEol = bytes.last == .lf
    lines = bytes.dropLast(hasFinalEol ? 1 : 0).split(separator: .lf, omittingEmptySubsequences: false).map(Array.init)
    self.uri = uri
    self.fileEol = fileEol
  }

  var bytes: [UInt8] { Array(lines.joined(separator: [.lf])) + (hasFinalEol ? [.lf] : []) }
  var text: String { String(utf8: bytes) }
  var check: JSON { ["lines": .int(lines.count), "length": .int(bytes.count), "sha256": .string(bytes[...].sha256)] }

  mutating func open() {
    version += 1
    opening = version
    request(
      "caret/open", id: .int(version),
      [
        "text": .string(text), "finalEol": .bool(hasFinalEol), "modified": .bool(isModified), "version": .int(version),
        "fileEol": fileEol, "encoding": "utf-8",
      ])
    (applied, isOpen) = (0, true)
  }

  mutating func request(_ method: String, id: JSON = "other", _ params: JSON = [:]) {
    outbox.append(.request(id: id, method: method, params: params.adding(["uri": uri, "applied": .int(applied)])))
  }

  mutating func replace(_ range: Range<Int>, with new: [String], finalEol: Bool? = nil) {
    let keptLast = lines.count - range.upperBound
    lines.replaceSubrange(range, with: new.map { Array($0.utf8) })
    if lines.isEmpty { lines = [[]] }
    (hasFinalEol, isModified) = (finalEol ?? hasFinalEol, true)
    guard isOpen else { return }
    version += 1
    let change: JSON = [
      "keepFirst": .int(range.lowerBound), "keepLast": .int(keptLast), "text": .string(new.map { $0 + "\n" }.joined()),
      "finalEol": .bool(hasFinalEol),
    ]
    let params: JSON = [
      "textDocument": ["uri": uri, "version": .int(version)], "contentChanges": [change], "applied": .int(applied),
      "check": check,
    ]
    outbox.append(.notification(method: "textDocument/didChange", params: params))
  }

  mutating func hear(_ message: JSON) throws {
    let params = Field(message["params"])
    switch message["method"]?.stringValue {
    case nil: if message["id"] == .int(opening) && message["error"] != nil { isOpen = false }
    case "caret/outOfSync": open()
    case _ where !isOpen || params["version"].value != .int(version): break
    case "caret/didChangeState": isModified = try !params["saved"].bool()
    case "caret/didChange": try apply(params)
    default: break
    }
  }

  /// Both forms of the change must give the same lines.
  private mutating func apply(_ change: Field) throws {
    var byEdits = lines
    for edit in try change["edits"].elements().reversed() {
      let place = { try (line: edit["range"][$0]["line"].integer(), at: edit["range"][$0]["character"].integer()) }
      let (start, end) = try (place("start"), place("end"))
      try #require(end.line < byEdits.count && end.at <= byEdits[end.line].count)
      let joined = try byEdits[start.line][..<start.at] + edit["newText"].text() + byEdits[end.line][end.at...]
      byEdits[start.line...end.line] =
        joined.split(separator: .lf, omittingEmptySubsequences: false).map(Array.init)[...]
    }
    for swap in try change["lines"].elements().reversed() {
      let new = try swap["lines"].elements().map { try Array($0.text()) }
      lines.replaceSubrange(try swap["start"].integer()..<swap["end"].integer(), with: new)
    }
    #expect(lines == byEdits)
    (hasFinalEol, isModified) = (try change["finalEol"].bool(), true)
    applied += 1
  }
}
