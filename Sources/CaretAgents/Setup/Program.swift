import CaretClient
import CaretSystem
import CaretText

/// How an agent's settings name this program.
struct Program {
  let path: String

  /// By its name on the PATH if that leads here, since such a link outlasts an upgrade.
  static func running() throws -> Program {
    let own = Process.ownProgram.canonical
    let folders = Process.path(inVariable: "PATH")?.bytes.split(separator: UInt8(ascii: ":")) ?? []
    let names = folders.map { FilePath(bytes: $0).appending("caretd") }
    let path = names.first { $0.isAbsolute && $0.canonical == own } ?? own
    guard FilePath(path.description) == path, !path.bytes.contains(where: { $0 < 0x20 || $0 == 0x7F }) else {
      throw Failure("settings cannot hold the path \(path), which is not plain UTF-8; install caretd elsewhere")
    }
    return Program(path: path.description)
  }

  /// For a shell.
  var hookCommand: String { Self.quoted(path) + " hook" }

  /// What follows `hook` in a command that only runs the hook of some caretd. Nil for any other command.
  func options(ofHook command: String) -> String? {
    guard
      let verb = command.ranges(of: " hook").last(where: { range in
        let rest = command[range.upperBound...]
        return rest.isEmpty || (rest.hasPrefix(" --socket") && !rest.contains(where: ";&|\n".contains))
      })
    else { return nil }
    let word = String(command[..<verb.lowerBound])
    let inner = String(word.unicodeScalars.dropFirst().dropLast())
    let isQuoted = word == "\"\(inner)\"" && !inner.contains("\"")
    let named = isQuoted ? inner : word.utf8.first == UInt8(ascii: "'") ? inner.replacing(#"'\''"#, with: "'") : word
    let isOneWord =
      isQuoted || word == Self.quoted(named) || word.utf8.allSatisfy { Self.isPlain($0) || "~${}".utf8.contains($0) }
    return isOneWord && (named == path || FilePath(named).name == "caretd") ? String(command[verb.upperBound...]) : nil
  }

  private static func isPlain(_ byte: UInt8) -> Bool { (byte < 0x80 && byte.isWordByte) || "/.-+".utf8.contains(byte) }

  private static func quoted(_ word: String) -> String {
    guard !word.utf8.allSatisfy(isPlain) else { return word }
    return "'" + word.unicodeScalars.map { $0 == "'" ? #"'\''"# : String($0) }.joined() + "'"
  }
}
