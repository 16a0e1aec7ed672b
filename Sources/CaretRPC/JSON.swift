/// A JSON value, read or about to be written.
package enum JSON: Sendable {
  package typealias Member = (key: String, value: JSON)

  case null
  case bool(Bool)
  case int(Int)
  case double(Double)
  case string(String)
  /// A long string, as valid UTF-8 that still lies in the message that brought it.
  case text(ArraySlice<UInt8>)
  case array([JSON])
  case object([Member])
  /// Bulk output that writes itself straight to bytes. Parsing never gives one. `size` is its cost, as bytes of text.
  case written(size: Int = 0, @Sendable (inout JSONWriter) -> Void)

  /// An object's member; nil if there is none, or if this is no object.
  package subscript(key: String) -> JSON? {
    guard case .object(let members) = self else { return nil }
    return members.first { $0.key == key }?.value
  }

  /// This object with more members. Any other value stays as it is.
  package func adding(_ more: JSON) -> JSON {
    guard case .object(let members) = self, case .object(let added) = more else { return self }
    return .object(members + added)
  }

  /// This object, or an empty one in place of any other value, with that member as given.
  package func setting(_ key: String, to value: JSON) -> JSON {
    guard case .object(let members) = self else { return .object([(key, value)]) }
    return .object(members.filter { $0.key != key } + [(key, value)])
  }

  /// The compact encoding, which holds no line break.
  package var encoded: [UInt8] {
    var writer = JSONWriter()
    writer.write(self)
    return writer.bytes
  }

  /// Roughly the bytes of the long texts and bulk output in it.
  package var bulk: Int {
    switch self {
    case .text(let bytes): bytes.count
    case .written(let size, _): size
    case .array(let elements): elements.reduce(0) { $0 + $1.bulk }
    case .object(let members): members.reduce(0) { $0 + $1.value.bulk }
    default: 0
    }
  }

  package var stringValue: String? {
    switch self {
    case .string(let string): string
    case .text(let bytes): String(decoding: bytes, as: UTF8.self)
    default: nil
    }
  }
}

extension JSON: CustomStringConvertible {
  package var description: String { String(decoding: encoded, as: UTF8.self) }
}

extension JSON: Equatable {
  /// Strings compare by bytes, numbers by value, and objects whatever the order of their members.
  package static func == (a: JSON, b: JSON) -> Bool {
    switch (a, b) {
    case (.array(let a), .array(let b)): a == b
    case (.object(let members), .object(let others)):
      members.count == others.count && members.allSatisfy { b[$0.key] == $0.value }
    default: a.encoded == b.encoded
    }
  }
}

extension JSON: ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral,
  ExpressibleByStringInterpolation, ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
  package init(booleanLiteral value: Bool) { self = .bool(value) }
  package init(integerLiteral value: Int) { self = .int(value) }
  package init(floatLiteral value: Double) { self = .double(value) }
  package init(stringLiteral value: String) { self = .string(value) }
  package init(arrayLiteral elements: JSON...) { self = .array(elements) }
  package init(dictionaryLiteral members: (String, JSON)...) { self = .object(members.map { (key: $0, value: $1) }) }
}
