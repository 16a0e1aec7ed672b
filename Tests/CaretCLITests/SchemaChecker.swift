import CaretRPC
import Foundation
import Testing

/// A value in one of protocol/'s JSON files, which knows where its references lead.
struct ProtocolNode {
  let json: JSON
  private let file: URL

  init(path: String) throws { try self.init(file: URL(filePath: "\(Sandbox.root)/protocol/\(path)")) }

  init(json: JSON, beside other: ProtocolNode) { (self.json, file) = (json, other.file) }

  private init(file: URL) throws { (json, self.file) = (try JSON(parsing: Array(Data(contentsOf: file))), file) }

  subscript(key: String) -> ProtocolNode? {
    get throws { try json[key].map { try ProtocolNode(json: $0, beside: self).resolved() } }
  }

  func list(_ key: String) throws -> [ProtocolNode] {
    guard case .array(let elements)? = json[key] else { return [] }
    return try elements.map { try ProtocolNode(json: $0, beside: self).resolved() }
  }

  var keys: [String] { if case .object(let members) = json { members.map(\.key) } else { [] } }

  func resolved() throws -> ProtocolNode {
    guard let reference = json["$ref"]?.stringValue else { return self }
    let parts = reference.split(separator: "#", omittingEmptySubsequences: false)
    var node = try ProtocolNode(
      file: parts[0].isEmpty ? file : file.deletingLastPathComponent().appending(path: parts[0]))
    for key in parts.dropFirst().joined().split(separator: "/") {
      node = try #require(try node[key.replacingOccurrences(of: "~1", with: "/")], "\(reference) leads nowhere")
    }
    return node
  }
}

/// The part of JSON Schema that protocol/ uses. It is stricter in one way, so that no field goes undescribed:
/// an object whose schema lists properties may have no others, unless `additionalProperties` allows them.
extension ProtocolNode {
  private static let keywords: Set = [
    "type", "enum", "const", "properties", "required", "additionalProperties", "items", "minItems", "maxItems",
    "minimum", "maximum", "exclusiveMinimum", "minLength", "maxLength", "pattern", "allOf", "oneOf", "anyOf",
    "description", "title", "default",
  ]

  /// The keywords, at any depth, that this checker would pass over. Throws if a reference leads nowhere.
  func unknownKeywords(depth: Int = 0) throws -> [String] {
    // A schema may hold itself.
    guard depth < 8 else { return [] }
    let properties = try self["properties"]
    let inner =
      try ["allOf", "oneOf", "anyOf"].flatMap(list) + ["items", "additionalProperties"].compactMap { try self[$0] }
      + (properties?.keys ?? []).compactMap { try properties?[$0] }
    return try keys.filter { !Self.keywords.contains($0) } + inner.flatMap { try $0.unknownKeywords(depth: depth + 1) }
  }

  /// How `value` breaks this schema.
  func faults(of value: JSON, at path: String) throws -> [String] {
    let parts = try withAllOf()
    var faults = try parts.flatMap { try $0.ownFaults(of: value, at: path) }
    if case .object(let members) = value, parts.contains(where: { $0.json["properties"] != nil }),
      parts.allSatisfy({ ($0.json["additionalProperties"] ?? false) == false })
    {
      faults += members.filter { member in parts.allSatisfy { $0.json["properties"]?[member.key] == nil } }
        .map { "\(path).\($0.key) is not described" }
    }
    return faults
  }

  private func withAllOf() throws -> [ProtocolNode] { try [self] + list("allOf").flatMap { try $0.withAllOf() } }

  private func ownFaults(of value: JSON, at path: String) throws -> [String] {
    var faults = try keys.filter { try !holds($0, for: value) }.map { "\(path) breaks \($0): \(value)" }
    if case .array(let elements) = value, let items = try self["items"] {
      faults += try elements.enumerated().flatMap { try items.faults(of: $1, at: "\(path)[\($0)]") }
    }
    if case .object(let members) = value {
      for (key, member) in members {
        faults +=
          try (self["properties"]?[key] ?? self["additionalProperties"])?.faults(of: member, at: "\(path).\(key)") ?? []
      }
    }
    return faults
  }

  private func holds(_ keyword: String, for value: JSON) throws -> Bool {
    let argument = json[keyword] ?? .null
    func compare(_ measure: Double?, _ order: (Double, Double) -> Bool) -> Bool {
      measure.map { order($0, argument.number ?? .nan) } ?? true
    }
    let items: Double? = if case .array(let elements) = value { Double(elements.count) } else { nil }
    let length = value.stringValue.map { Double($0.unicodeScalars.count) }
    switch keyword {
    case "type": return try ([argument] + list(keyword).map(\.json)).contains { value.types.contains($0) }
    case "enum": return try list(keyword).contains { $0.json == value }
    case "const": return argument == value
    case "required":
      return try !value.types.contains("object") || list(keyword).allSatisfy { value[$0.json.stringValue ?? ""] != nil }
    case "minimum": return compare(value.number, >=)
    case "maximum": return compare(value.number, <=)
    case "exclusiveMinimum": return compare(value.number, >)
    case "minItems": return compare(items, >=)
    case "maxItems": return compare(items, <=)
    case "minLength": return compare(length, >=)
    case "maxLength": return compare(length, <=)
    case "pattern": return try value.stringValue?.contains(Regex(argument.stringValue ?? "")) ?? true
    case "oneOf", "anyOf":
      let matches = try list(keyword).count { try $0.faults(of: value, at: "").isEmpty }
      return keyword == "oneOf" ? matches == 1 : matches > 0
    default: return true
    }
  }
}

extension JSON {
  fileprivate var number: Double? { stringValue == nil ? Double(description) : nil }

  fileprivate var types: [JSON] {
    switch self {
    case .null: ["null"]
    case .bool: ["boolean"]
    case .int: ["integer", "number"]
    case .double: ["number"]
    case .string, .text: ["string"]
    case .array: ["array"]
    case .object, .written: ["object"]
    }
  }
}
