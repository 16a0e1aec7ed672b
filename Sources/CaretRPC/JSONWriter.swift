/// Writes compact JSON straight to bytes.
package struct JSONWriter {
  /// In characters, with its sign.
  private static var longestInteger: Int { 20 }
  /// In bytes: a plain string up to this long is written in one step with its quotes.
  private static var longestAtOnce: Int { 60 }

  package private(set) var bytes: [UInt8] = []

  package init() { bytes.reserveCapacity(1000) }

  package mutating func reserve(more count: Int) {
    if bytes.capacity - bytes.count < count { bytes.reserveCapacity(max(bytes.count + count, 2 * bytes.capacity)) }
  }

  package mutating func write(_ value: JSON) {
    switch value {
    case .null: write(syntax: "null")
    case .bool(let flag): write(syntax: flag ? "true" : "false")
    case .int(let number): write(integer: number)
    case .double(let number): write(number: number)
    case .string(let string): write(string: string)
    case .text(let text): text.withUnsafeBufferPointer { write(string: $0) }
    case .written(_, let body): body(&self)
    case .array(let elements):
      write(syntax: "[")
      for index in elements.indices {
        if index > 0 { write(syntax: ",") }
        write(elements[index])
      }
      write(syntax: "]")
    case .object(let members):
      write(syntax: "{")
      for index in members.indices {
        write(string: members[index].key, between: index > 0 ? ",\"" : "\"", and: "\":")
        write(members[index].value)
      }
      write(syntax: "}")
    }
  }

  /// Writes `syntax` as it is.
  package mutating func write(syntax: StaticString) { syntax.withUTF8Buffer { bytes.append(contentsOf: $0) } }

  /// Writes a number, after some syntax.
  package mutating func write(syntax: StaticString = "", integer: Int) {
    write(atMost: syntax.utf8CodeUnitCount + Self.longestInteger) { $0.prepend(syntax, integer) }
  }

  /// Writes the protocol's range, the commonest value of all, in one step with the syntax around it.
  package mutating func write(
    syntax head: StaticString = "", rangeFrom start: (line: Int, character: Int), to end: (line: Int, character: Int),
    then tail: StaticString = ""
  ) {
    write(atMost: head.utf8CodeUnitCount + tail.utf8CodeUnitCount + 64 + 4 * Self.longestInteger) { text in
      text.prepend(tail)
      text.prepend("}}")
      text.prepend(#","character":"#, end.character)
      text.prepend(#"},"end":{"line":"#, end.line)
      text.prepend(#","character":"#, start.character)
      text.prepend(#"{"start":{"line":"#, start.line)
      text.prepend(head)
    }
  }

  /// Writes part of a string's content, with no quotes. `text` must be whole scalars.
  package mutating func write(escaping text: UnsafeBufferPointer<UInt8>) {
    var start = 0
    while start < text.count {
      let end = JSONString.firstToEscape(in: text, from: start)
      if end > start { bytes.append(contentsOf: UnsafeBufferPointer(rebasing: text[start..<end])) }
      guard end < text.count else { return }
      write(escape: text[end])
      start = end + 1
    }
  }

  @inline(__always) private mutating func write(atMost room: Int, _ fill: (inout BackwardText) -> Void) {
    withUnsafeTemporaryAllocation(of: UInt8.self, capacity: room) { buffer in
      var text = BackwardText(buffer: buffer, start: room)
      fill(&text)
      bytes.append(contentsOf: UnsafeBufferPointer(rebasing: buffer[text.start..<room]))
    }
  }

  private mutating func write(string: String, between head: StaticString = "\"", and tail: StaticString = "\"") {
    var string = string
    string.withUTF8 { write(string: $0, between: head, and: tail) }
  }

  private mutating func write(
    string: UnsafeBufferPointer<UInt8>, between head: StaticString = "\"", and tail: StaticString = "\""
  ) {
    guard string.count <= Self.longestAtOnce && JSONString.firstToEscape(in: string, from: 0) == string.count else {
      write(syntax: head)
      write(escaping: string)
      return write(syntax: tail)
    }
    write(atMost: Self.longestAtOnce + 4) { text in
      text.prepend(tail)
      text.prepend(string)
      text.prepend(head)
    }
  }

  /// Whole numbers have no fraction; JSON has no word for the ones that are not finite.
  private mutating func write(number: Double) {
    if let integer = Int(exactly: number) { return write(integer: integer) }
    guard number.isFinite else { return write(syntax: "null") }
    bytes.append(contentsOf: number.description.utf8)
  }

  private mutating func write(escape byte: UInt8) {
    switch Unicode.Scalar(byte) {
    case "\n": write(syntax: "\\n")
    case "\r": write(syntax: "\\r")
    case "\t": write(syntax: "\\t")
    case "\"": write(syntax: "\\\"")
    case "\\": write(syntax: "\\\\")
    default:
      write(syntax: byte < 0x10 ? "\\u000" : "\\u001")
      let digit = byte & 0xF
      bytes.append(digit < 10 ? UInt8(ascii: "0") + digit : UInt8(ascii: "a") + digit - 10)
    }
  }
}

/// A buffer that fills from its end, since a number's last digit is known first.
private struct BackwardText {
  let buffer: UnsafeMutableBufferPointer<UInt8>
  var start: Int

  /// Puts the syntax and the number, in that order, before all that it has.
  @inline(__always) mutating func prepend(_ syntax: StaticString, _ integer: Int) {
    var rest = integer.magnitude
    repeat {
      start &-= 1
      buffer.initializeElement(at: start, to: UInt8(ascii: "0") &+ UInt8(truncatingIfNeeded: rest % 10))
      rest /= 10
    } while rest > 0
    if integer < 0 { prepend("-") }
    prepend(syntax)
  }

  @inline(__always) mutating func prepend(_ syntax: StaticString) {
    syntax.withUTF8Buffer { prepend($0) }
  }

  @inline(__always) mutating func prepend(_ bytes: UnsafeBufferPointer<UInt8>) {
    start -= bytes.count
    _ = buffer[start..<start + bytes.count].initialize(fromContentsOf: bytes)
  }
}
