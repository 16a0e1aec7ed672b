import CaretClient
import CaretRPC
import CaretStorage
import CaretSystem
import CaretText

/// The standard streams, and the files that a command line names as input.
enum Console {
  private static let output = Descriptor.standardOutput
  static let isTerminal = output.isTerminal

  static var style: Style {
    let refusesColour = Process.variable("NO_COLOR") != nil || Process.variable("TERM") == "dumb"
    return Style(isColoured: isTerminal && !refusesColour)
  }

  static func print(_ line: String) throws { try output.writeAll(Array(line.utf8) + [.lf]) }

  static func print(json: JSON) throws { try print(text: json.encoded + [.lf]) }

  /// Writes a user's text: exactly, unless a terminal would obey its control characters.
  static func print(text: [UInt8]) throws {
    guard isTerminal else { return try output.writeAll(text) }
    let lines = String(utf8: LineEnding.lf.applied(to: text[...]))
    try output.writeAll(Array(Style.harmless(lines, keeping: ["\n", "\t"]).utf8))
  }

  /// In colour on a terminal.
  static func print(patch: [UInt8]) throws {
    guard style.isColoured && !patch.isEmpty else { return try print(text: patch) }
    var isInHunk = false
    let lines = patch.split(separator: .lf).map { line in
      let text = Style.harmless(String(utf8: line.last == .cr ? line.dropLast() : line), keeping: ["\t"])
      isInHunk = line.first == UInt8(ascii: "@") || (isInHunk && line.first.map(" +-\\".utf8.contains) == true)
      guard isInHunk else { return style.bold(text) }
      switch line.first {
      case UInt8(ascii: "+"): return style.added(text)
      case UInt8(ascii: "-"): return style.removed(text)
      case UInt8(ascii: "@"): return style.dim(text)
      default: return text
      }
    }
    try print(lines.joined(separator: "\n"))
  }

  static func complain(_ message: String) {
    try? Descriptor.standardError.writeAll(Array("caretd: \(Style.harmless(message, keeping: ["\n"]))\n".utf8))
  }

  /// The text of a file in any encoding that the daemon reads. `-` is standard input, and a pipe will do.
  static func readText(_ path: FilePath, in charset: Charset? = nil) throws -> ArraySlice<UInt8> {
    let decoding = Decoding(named: charset)
    // A regular file's size is known, so one that is too large is refused unread.
    if path != "-", (try? FileStatus(of: path).kind) == .file {
      return try TextFile(reading: path, as: decoding).text
    }
    return try Failure.naming(name(of: path)) {
      let source = path == "-" ? Descriptor.standardInput : try Descriptor(opening: path, for: .reading)
      defer { if path != "-" { source.close() } }
      var bytes: [UInt8] = []
      while try source.read(appendingTo: &bytes) {}
      return try TextFile(decoding: bytes, as: decoding).text
    }
  }

  static func name(of path: FilePath) -> String { path == "-" ? "standard input" : path.description }
}

extension Descriptor {
  /// Waits for some bytes and appends them. False means the end. Input that no message could carry is refused.
  func read(appendingTo bytes: inout [UInt8]) throws -> Bool {
    let piece = try readSome()
    guard bytes.count + piece.count <= Framing.messageLimit else {
      throw Failure("over the limit of \(Framing.messageLimit >> 20) MiB")
    }
    bytes += piece
    return !piece.isEmpty
  }
}
