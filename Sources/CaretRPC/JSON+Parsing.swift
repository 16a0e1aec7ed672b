import CJansson

extension JSON {
  /// The most levels of arrays and objects in a message.
  package static let depthLimit = 128
  /// The most values in a message. A parsed value costs about a hundred bytes, however short its text.
  package static let valueLimit = 1_000_000

  /// Parses one value with jansson. Pass the only reference to `bytes`, and long strings are never copied.
  package init(parsing bytes: consuming [UInt8]) throws(RPCError) {
    var bytes = consume bytes
    let skeleton = try bytes.withUnsafeMutableBufferPointer { buffer throws(RPCError) in try Skeleton(buffer) }
    var error = json_error_t()
    let root = skeleton.syntax.withUnsafeBytes {
      json_loadb($0.baseAddress?.assumingMemoryBound(to: CChar.self), $0.count, Int(JSON_DECODE_ANY), &error)
    }
    guard let root else {
      let reason = withUnsafeBytes(of: error.text) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
      throw .parseError(bytes.isEmpty ? "the message is empty" : reason)
    }
    defer { json_decref(root) }
    self = Converter(source: bytes, lifted: skeleton.lifted).convert(root)
  }
}

/// A message with its long and escaped strings lifted out. jansson reads those slowly, and rejects a lone surrogate.
///
/// A lifted string is replaced by U+0001 and its index. No other string can start so: that takes an escape.
private struct Skeleton {
  static let shortestLifted = 256

  var syntax: [UInt8] = []
  /// Where the lifted strings lie, unescaped, in the message.
  var lifted: [Range<Int>] = []

  init(_ bytes: UnsafeMutableBufferPointer<UInt8>) throws(RPCError) {
    syntax.reserveCapacity(min(bytes.count, 4096))
    var offset = 0
    var copied = 0
    var depth = 0
    var values = 0
    var digits = 0
    while offset < bytes.count {
      let scalar = Unicode.Scalar(bytes[offset])
      offset += 1
      digits = ("0"..."9").contains(scalar) ? digits + 1 : 0
      switch scalar {
      case "\"":
        let (end, quote) = try JSONString.unescape(bytes, from: offset)
        if end != quote || end - offset >= Self.shortestLifted {
          syntax += bytes[copied..<offset]
          syntax += "\\u0001\(lifted.count)".utf8
          lifted.append(offset..<end)
          copied = quote
        }
        offset = quote + 1
      case "[", "{":
        depth += 1
        values += 1
        guard depth <= JSON.depthLimit else {
          throw .invalidRequest("nesting is deeper than \(JSON.depthLimit) levels")
        }
      case "]", "}": depth -= 1
      case ",": values += 1
      case "0"..."9" where digits > 18 && Self.endsHugeInteger(bytes, digits: offset - digits..<offset):
        // jansson would reject the whole message. As a real number it reaches the field that can name it.
        syntax += bytes[copied..<offset]
        syntax += ".0".utf8
        copied = offset
      default: break
      }
      guard values <= JSON.valueLimit else { throw .invalidRequest("the message holds over \(JSON.valueLimit) values") }
    }
    syntax += bytes[copied...]
  }

  private static func endsHugeInteger(_ bytes: UnsafeMutableBufferPointer<UInt8>, digits: Range<Int>) -> Bool {
    if digits.upperBound < bytes.count && "0123456789.eE".utf8.contains(bytes[digits.upperBound]) { return false }
    let hasSign = digits.lowerBound > 0 && "+-".utf8.contains(bytes[digits.lowerBound - 1])
    let start = digits.lowerBound - (hasSign ? 1 : 0)
    if start > 0 && ".eE".utf8.contains(bytes[start - 1]) { return false }
    return Int(String(decoding: bytes[start..<min(digits.upperBound, start + 21)], as: UTF8.self)) == nil
  }
}

/// Turns jansson's tree into values, putting the lifted strings back.
private struct Converter {
  let source: [UInt8]
  let lifted: [Range<Int>]

  func convert(_ value: UnsafeMutablePointer<json_t>) -> JSON {
    switch value.pointee.type {
    case JSON_OBJECT:
      var members: [JSON.Member] = []
      members.reserveCapacity(json_object_size(value))
      var cursor = json_object_iter(value)
      while cursor != nil {
        members.append(
          (string(json_object_iter_key(cursor)).stringValue ?? "", convert(json_object_iter_value(cursor))))
        cursor = json_object_iter_next(value, cursor)
      }
      return .object(members)
    case JSON_ARRAY: return .array((0..<json_array_size(value)).map { convert(json_array_get(value, $0)) })
    case JSON_STRING: return string(json_string_value(value))
    case JSON_INTEGER: return .int(Int(json_integer_value(value)))
    case JSON_REAL: return .double(json_real_value(value))
    case JSON_TRUE: return true
    case JSON_FALSE: return false
    default: return .null
    }
  }

  private func string(_ characters: UnsafePointer<CChar>) -> JSON {
    guard characters[0] == 1, let index = Int(String(cString: characters + 1)) else {
      return .string(String(cString: characters))
    }
    let text = source[lifted[index]]
    return text.count < Skeleton.shortestLifted ? .string(String(decoding: text, as: UTF8.self)) : .text(text)
  }
}
