/// Writes a line to stderr. Control characters are made harmless, since it may quote a client.
package func log(_ message: String) {
  let harmless = message.unicodeScalars.map { $0.properties.generalCategory == .control ? "\u{FFFD}" : $0 }
  try? Descriptor.standardError.writeAll(Array("caretd: \(String(String.UnicodeScalarView(harmless)))\n".utf8))
}
