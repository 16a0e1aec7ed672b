import CaretEditing
import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

/// These answer in the text that the client saw, as it asked in that.
extension Method {
  static let tokenizer: [Method] = [
    .request("caret/tokenize", tokenize),
    .cancellable("textDocument/selectionRange", selectionRange),
  ]

  /// More positions in one `selectionRange` are an error.
  private static let positionLimit = 10_000

  private static func tokenize(_ call: Call) throws -> JSON {
    let position = try call.params["position"].position()
    let granularity: Granularity = try call.params["granularity"].name()
    let direction: Direction = try call.params["direction"].given?.name() ?? .forward
    let (tokenizer, encoding) = (try tokenizer(for: call), call.encoding)
    let text = tokenizer.text
    let offset = text.offset(at: position, encoding)
    let boundary = tokenizer.boundary(from: offset, of: granularity, direction)
    return [
      "boundary": boundary.map { .position($0, in: text, encoding) } ?? .null,
      "isBoundary": .bool(tokenizer.isBoundary(at: offset, of: granularity, direction)),
      "isInside": .bool(tokenizer.isInside(granularity, at: offset, direction)),
      "range": tokenizer.range(enclosing: offset, of: granularity, direction).map { .range($0, in: text, encoding) }
        ?? .null,
    ]
  }

  private static func selectionRange(_ call: Call) throws -> Reply {
    let positions = try call.params["positions"].elements(atMost: positionLimit)
    let (asked, encoding) = (try tokenizer(for: call), call.encoding)
    return .after(cost: positions.count * 16 * JSON.rangeSize) {
      [text = asked.text, profile = asked.profile, rows = asked.rows] in
      let tokenizer = Tokenizer(text, profile: profile, rows: rows)
      return try positions.map { position -> JSON in
        let ranges = tokenizer.nestedUnits(at: text.offset(at: try position.position(), encoding))
        return ranges.reversed().reduce(JSON?.none) { parent, range in
          let node: JSON = ["range": .range(range, in: text, encoding)]
          return parent.map { node.adding(["parent": $0]) } ?? node
        } ?? .null
      }
    } then: {
      .now(.array($0))
    }
  }

  /// A question starts no view: one that is not in use has the default settings.
  private static func tokenizer(for call: Call) throws -> Tokenizer {
    let (buffer, name) = try (call.buffer(), call.viewName())
    let view = buffer.views.first { $0.name == name }
    return Tokenizer(
      try call.viewpoint(of: buffer).text, profile: view?.editor.profile ?? .cocoa,
      rows: view?.editor.display.rows ?? RowLayout())
  }
}
