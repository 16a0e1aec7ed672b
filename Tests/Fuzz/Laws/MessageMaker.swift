import CaretEditing
import CaretRPC
import Foundation

/// Makes calls of any method from its schema in protocol/, mostly well formed and now and then not.
struct MessageMaker: Sendable {
  /// None names a file, so no session touches the disk.
  static let uris: [JSON] = ["untitled:a", "untitled:a", "untitled:b"]
  static let all = MessageMaker(without: [])
  static let withoutSpelling = MessageMaker(without: ["caret/setSpelling"])

  private static let oddValues: [JSON] = [.null, true, -1, 0.5, 1e308, .int(.max), .int(.min), "", "\0", [], [:]]
  private static let names: [String: [JSON]] = [
    "uri": uris, "view": ["main", "main", "side"], "language": ["en_US", "xx"],
    "command": Command.names.map(JSON.string) + ["caret.applyCorrection"],
    "key": ["ctrl+k", "ctrl+y", "alt+backspace", "shift+down", "cmd+z", "alt+f", "pagedown", "x", "ctrl+", "enter"]
      + ["ctrl+x", "ctrl+t", "ctrl+u", "alt+-", "ctrl+s", "ctrl+r", "alt+z", "ctrl+g", "backspace"],
    "query": ["a", " ", "\n", "^", "\\w+", "(.)\\1", "(", .null],
    "action": ["cut", "copy", "paste", "select", "selectAll", "replace", "lookUp", "define", "share"],
    "applied": [.null, .null, 0, 1, 2, 3, 5], "count": [1, 1, 2, 40],
  ]

  private let files: [String: JSON]
  private let methods: [(file: String, method: JSON)]

  private init(without omitted: [JSON]) {
    let folder = URL(filePath: #filePath).appending(path: "../../../../protocol/schemas").standardized
    let names = ((try? FileManager.default.contentsOfDirectory(atPath: folder.path)) ?? []).sorted()
    let files = Dictionary(
      uniqueKeysWithValues: names.map {
        ($0, (try? JSON(parsing: Array(Data(contentsOf: folder.appending(path: $0))))) ?? .null)
      })
    self.files = files
    methods = names.flatMap { name in
      ((try? Field(files[name])["methods"].members()) ?? []).compactMap(\.field.value)
        .filter { $0["x-sender"] == nil && !(["initialize", "shutdown", "exit"] + omitted).contains($0["name"]) }.map {
          (name, $0)
        }
    }
    precondition(!methods.isEmpty, "no schemas in \(folder.path)")
  }

  func message(_ choices: inout Choices) -> Message {
    let (file, method) = choices.pick(methods)
    var params: [JSON.Member] = []
    for entry in Self.elements(method["params"]) {
      let (home, param) = resolve(entry, in: file)
      guard let name = param["name"]?.stringValue, param["required"] == true || choices.below(2) == 0 else { continue }
      params.append((name, value(named: name, param["schema"] ?? [:], in: home, &choices)))
    }
    let name = method["name"]?.stringValue ?? ""
    return method["result"] == nil
      ? .notification(method: name, params: .object(params)) : .request(id: 1, method: name, params: .object(params))
  }

  private func value(named name: String, _ reference: JSON, in home: String, _ choices: inout Choices) -> JSON {
    if choices.below(256) == 255 { return choices.pick(Self.oddValues) }
    let (file, schema) = resolve(reference, in: home)
    if let options = schema["enum"] { return choices.pick(Self.elements(options)) }
    if let options = schema["oneOf"] ?? schema["anyOf"] ?? schema["allOf"] {
      return value(named: name, choices.pick(Self.elements(options)), in: file, &choices)
    }
    if name == "rows" && choices.below(4) > 0 { return ownRows(&choices) }
    if let known = Self.names[name] { return choices.pick(known) }
    let types = Self.elements(schema["type"])
    switch (types.isEmpty ? schema["type"] : choices.pick(types))?.stringValue {
    case "boolean": return .bool(choices.below(2) == 0)
    case "integer": return choices.pick([0, 1, 2, 3, 4, 7, 20, schema["maximum"] ?? 1000])
    case "number":
      return choices.pick([0, 1, 20, 100, 300, 0.5, 700, -30, schema["minimum"] ?? 1e-9, schema["maximum"] ?? 1e7])
    case "string": return .string(choices.text(most: 24))
    case "array":
      return .array(
        (0..<choices.pick([1, 1, 2, 3, 0])).map { _ in value(named: name, schema["items"] ?? [:], in: file, &choices) })
    case "object": return object(named: name, schema, in: file, &choices)
    default: return .null
    }
  }

  /// Rows in order on one line, which chance alone would seldom make. Whether they fit the text is still left to it.
  private func ownRows(_ choices: inout Choices) -> JSON {
    let line = JSON.int(choices.pick([0, 0, 1]))
    var end = 0
    return .array(
      (0...choices.below(3)).map { _ in
        let start = end + choices.pick([0, 0, 0, 1, -1])
        end = start + choices.pick([1, 2, 3, 0])
        let stops = [start, end].map { ["character": .int($0), "x": choices.pick([0, 8, 30, -1e13])] as JSON }
        return [
          "start": ["line": line, "character": .int(start)], "end": ["line": line, "character": .int(end)],
          "stops": .array(Array(stops.prefix(choices.below(3)))),
        ]
      })
  }

  private func object(named name: String, _ schema: JSON, in file: String, _ choices: inout Choices) -> JSON {
    guard case .object(let properties)? = schema["properties"] else {
      return .object([
        (
          choices.pick(["m", "ctrl+k"]),
          value(named: name == "bindings" ? "command" : "", schema["additionalProperties"] ?? [:], in: file, &choices)
        )
      ])
    }
    let required = Self.elements(schema["required"])
    return .object(
      properties.compactMap { name, property in
        required.contains(.string(name)) || choices.below(4) > 0
          ? (name, value(named: name, property, in: file, &choices)) : nil
      })
  }

  private func resolve(_ json: JSON, in file: String) -> (file: String, target: JSON) {
    guard let parts = json["$ref"]?.stringValue?.split(separator: "#", omittingEmptySubsequences: false) else {
      return (file, json)
    }
    let home = parts[0].isEmpty ? file : String(parts[0])
    return resolve(parts[1].split(separator: "/").reduce(files[home]) { $0?[String($1)] } ?? [:], in: home)
  }

  private static func elements(_ json: JSON?) -> [JSON] { (try? Field(json).elements().compactMap(\.value)) ?? [] }
}
