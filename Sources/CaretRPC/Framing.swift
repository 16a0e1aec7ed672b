/// How messages are told apart in a stream.
package enum Framing: Sendable {
  /// LSP's `Content-Length` headers.
  case headers
  /// One message a line.
  case lines

  /// The most bytes in one message.
  package static let messageLimit = 256 << 20

  /// What goes before and after a body of `length` bytes.
  package func wrapping(length: Int) -> (head: [UInt8], tail: [UInt8]) {
    switch self {
    case .lines: return ([], [0x0A])
    case .headers:
      var head = JSONWriter()
      head.write(syntax: "Content-Length: ")
      head.write(integer: length)
      head.write(syntax: "\r\n\r\n")
      return (head.bytes, [])
    }
  }
}
