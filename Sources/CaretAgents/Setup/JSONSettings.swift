import CaretClient
import CaretRPC
import CaretText

/// A JSON file that is changed in place, so that every other byte stays as it is.
struct JSONSettings {
  enum Step: ExpressibleByStringLiteral {
    case key(String)
    case index(Int)

    init(stringLiteral key: String) { self = .key(key) }
  }

  private(set) var text: [UInt8]
  private let hasComments: Bool
  private var outline: JSONOutline

  /// A blank text counts as an empty object.
  init(_ text: [UInt8], hasComments: Bool) throws {
    let isBlank = JSONOutline(text, hasComments: hasComments).syntax.allSatisfy(\.isWhitespace)
    self.text = isBlank ? text + (text.last?.isLineBreak == false ? "\n{}\n" : "{}\n").utf8 : text
    self.hasComments = hasComments
    outline = JSONOutline(self.text, hasComments: hasComments)
    do throws(RPCError) {
      _ = try JSON(parsing: outline.syntax)
    } catch {
      // jansson goes on to quote the text, which may be a secret.
      throw Failure("it is not valid JSON (\(error.message.split(separator: " near ").first ?? ""))")
    }
  }

  func value(at path: [Step]) throws -> JSON? {
    try range(of: path).map { try JSON(parsing: Array(outline.syntax[$0])) }
  }

  /// Of the array there; 0 if there is nothing.
  func count(at path: [Step]) throws -> Int {
    try range(of: path).map { try items(of: $0, at: path, opening: "[").count } ?? 0
  }

  /// Replaces the value there, or adds it after its siblings, with the objects and arrays above it that are missing.
  mutating func set(_ path: [Step], to value: JSON) throws {
    if let range = try range(of: path) {
      if try self.value(at: path) != value { try replace([Edit(range, value.description)]) }
      return
    }
    guard let last = path.last else { return }
    let (above, key) = (Array(path.dropLast()), last.key)
    guard let container = try range(of: above) else {
      return try set(above, to: key.map { .object([($0, value)]) } ?? [value])
    }
    let end = outline.items(of: container).last?.range.upperBound
    let name = key.map { "\(JSON.string($0)):" } ?? ""
    if isOneLine(container) || isOneLine(outline.root) {
      let place = end ?? container.lowerBound + 1
      return try replace([Edit(place..<place, "\(end == nil ? "" : ",")\(name)\(value)")])
    }
    let outer = lineEnd + indentation(at: container.lowerBound)
    let close = container.upperBound - 1
    let tail = endOfText(before: close)
    let lines = outer + step + (key == nil ? "" : name + " ") + spread(value, after: outer + step)
    let comma = end.map { [Edit($0..<$0, ",")] } ?? []
    try replace(comma + [Edit(tail..<tail, lines + (text[tail..<close].contains(.lf) ? "" : outer))])
  }

  /// Also removes the objects and arrays above it that this leaves empty, but for the outermost.
  mutating func remove(_ path: [Step]) throws {
    let above = Array(path.dropLast())
    guard let value = try range(of: path), let container = try range(of: above) else { return }
    let items = outline.items(of: container)
    guard let index = items.firstIndex(where: { $0.value == value }) else { return }
    let item = items[index].range
    let inside = container.lowerBound + 1..<container.upperBound - 1
    if items.count == 1
      && (text[inside.lowerBound..<item.lowerBound] + text[item.upperBound..<inside.upperBound])
        .allSatisfy(\.isWhitespace)
    {
      return try above.isEmpty ? replace([Edit(inside, "")]) : remove(above)
    }
    // The line break after a comment must stay, unless another follows.
    let start = endOfText(before: item.lowerBound)
    let endsLine = text[item.upperBound...].first { $0 != UInt8(ascii: ",") }?.isLineBreak == true
    var edits = [
      Edit((outline.syntax[start - 1] == .space && !endsLine ? item.lowerBound : start)..<item.upperBound, "")
    ]
    if items.count > 1 {
      let comma = outline.token(from: items[min(index, items.count - 2)].range.upperBound)
      edits.insert(Edit(comma..<comma + 1, ""), at: comma < item.lowerBound ? 0 : 1)
    }
    try replace(edits)
  }

  private func range(of path: [Step]) throws -> Range<Int>? {
    var range = outline.root
    for (depth, step) in path.enumerated() {
      let items = try items(of: range, at: Array(path[..<depth]), opening: step.key == nil ? "[" : "{")
      let found =
        switch step {
        case .key(let key): items.filter { $0.key == key }
        case .index(let index): Array(items.dropFirst(index).prefix(1))
        }
      guard found.count < 2 else { throw Failure("it has \(Self.name(Array(path[...depth]))) twice") }
      guard let item = found.first else { return nil }
      range = item.value
    }
    return range
  }

  private func items(of range: Range<Int>, at path: [Step], opening: Unicode.Scalar) throws -> [JSONOutline.Item] {
    guard outline.syntax[range].first == UInt8(ascii: opening) else {
      throw Failure("\(path.isEmpty ? "it" : Self.name(path)) is not \(opening == "[" ? "an array" : "an object")")
    }
    return outline.items(of: range)
  }

  private static func name(_ path: [Step]) -> String {
    path.map { step in
      switch step {
      case .key(let key): key
      case .index(let index): "\(index)"
      }
    }.joined(separator: ".")
  }

  /// `edits` are in the order of the text.
  private mutating func replace(_ edits: [Edit]) throws {
    var changed = text
    for edit in edits.reversed() { changed.replaceSubrange(edit.range, with: edit.text) }
    self = try JSONSettings(changed, hasComments: hasComments)
  }

  private func isOneLine(_ container: Range<Int>) -> Bool {
    !outline.items(of: container).isEmpty && !text[container].contains(where: \.isLineBreak)
  }

  private var lineEnd: String { text.contains(.cr) ? "\r\n" : "\n" }

  /// One level of the file's indentation.
  private var step: String {
    let own = outline.items(of: outline.root).first.map { indentation(at: $0.range.lowerBound) } ?? ""
    return own.isEmpty ? "  " : own
  }

  private func indentation(at offset: Int) -> String {
    String(utf8: text[(text[..<offset].lastIndex(of: .lf).map { $0 + 1 } ?? 0)...].prefix(while: \.isSpaceOrTab))
  }

  /// A comment counts as text.
  private func endOfText(before offset: Int) -> Int {
    text[..<offset].lastIndex { !$0.isWhitespace }.map { $0 + 1 } ?? 0
  }

  /// On several lines, as the agents write their files. `margin` is a line end and the indentation after it.
  private func spread(_ value: JSON, after margin: String) -> String {
    let inner = margin + step
    switch value {
    case .array(let elements):
      return "[" + elements.map { inner + spread($0, after: inner) }.joined(separator: ",") + margin + "]"
    case .object(let members):
      let lines = members.map { "\(inner)\(JSON.string($0.key)): \(spread($0.value, after: inner))" }
      return "{" + lines.joined(separator: ",") + margin + "}"
    default: return value.description
    }
  }
}

extension JSONSettings.Step {
  fileprivate var key: String? {
    guard case .key(let key) = self else { return nil }
    return key
  }
}
