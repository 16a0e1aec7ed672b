import Glibc

/// A failed system call, or a like fault, in words for a person.
package struct SystemError: Error, CustomStringConvertible, Sendable {
  package let description: String
  /// The `errno`, or 0.
  package let code: Int32

  /// "cannot `action`: " and the system's reason.
  package init(_ action: @autoclosure () -> String, code: Int32 = errno) {
    description = "cannot \(action()): \(String(cString: strerror(code)))"
    self.code = code
  }

  package init(message: String) { (description, code) = (message, 0) }
}

/// Writes a line to stderr. Control characters are made harmless, since it may quote a client.
package func log(_ message: String) {
  let harmless = message.unicodeScalars.map { $0.properties.generalCategory == .control ? "\u{FFFD}" : $0 }
  try? Descriptor(STDERR_FILENO).writeAll(Array("caretd: \(String(String.UnicodeScalarView(harmless)))\n".utf8))
}
