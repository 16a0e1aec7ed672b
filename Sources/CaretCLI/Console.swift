import CaretRPC
import CaretServer
import CaretText
import Glibc

/// The standard streams, and the files that a command line names as input.
enum Console {
  private static let isTerminal = isatty(STDOUT_FILENO) == 1

  static var style: Style {
    let refusesColour = !(variable("NO_COLOR") ?? "").isEmpty || variable("TERM") == "dumb"
    return Style(isColoured: isTerminal && !refusesColour)
  }

  static func variable(_ name: String) -> String? { getenv(name).map { String(cString: $0) } }

  static func print(_ line: String) throws(Failure) { try Descriptor.output.write(Array(line.utf8) + [.lf]) }

  static func print(json: JSON) throws(Failure) { try print(text: json.encoded + [.lf]) }

  /// Writes a user's text: exactly, unless a terminal would obey its control characters.
  static func print(text: [UInt8]) throws(Failure) {
    guard isTerminal else { return try Descriptor.output.write(text) }
    let lines = String(utf8: LineEnding.lf.applied(to: text[...]))
    try Descriptor.output.write(Array(Style.harmless(lines, keeping: ["\n", "\t"]).utf8))
  }

  static func complain(_ message: String) {
    try? Descriptor.error.write(Array("caretd: \(Style.harmless(message, keeping: ["\n"]))\n".utf8))
  }

  /// The text of a file in any encoding that the daemon reads. `-` is standard input, and a pipe will do.
  static func readText(_ path: String) throws(Failure) -> ArraySlice<UInt8> {
    try Failure.naming(name(of: path)) {
      let source = path == "-" ? Descriptor.input : try Descriptor(reading: path)
      defer { if path != "-" { source.close() } }
      return try TextFile(decoding: source.readToEnd()).text
    }
  }

  static func name(of path: String) -> String { path == "-" ? "standard input" : path }
}
