import CaretRPC
import Foundation
import TestSupport
import Testing

/// A folder in which the real executable runs, with a socket that no other daemon uses.
final class Sandbox {
  struct Outcome {
    var status: Int32
    var output: String
    var errors: String

    /// One value a line.
    var messages: [JSON] { get throws { try output.split(separator: "\n").map { try JSON(parsing: Array($0.utf8)) } } }
  }

  static let root = URL(filePath: #filePath).appending(path: "../../..").standardized.path
  static let caretd = URL(filePath: "/proc/self/exe").resolvingSymlinksInPath().deletingLastPathComponent()
    .appending(path: "caretd").path

  let folder = FileManager.default.temporaryDirectory.appending(path: "caretd-\(UUID().uuidString.prefix(8))").path

  init(_ files: [String: String] = [:]) throws {
    try FileManager.default.createDirectory(
      atPath: folder, withIntermediateDirectories: false, attributes: [.posixPermissions: 0o700])
    for (name, text) in files { try write(Data(text.utf8), to: name) }
  }

  deinit { try? FileManager.default.removeItem(atPath: folder) }

  static func source(_ path: String) throws -> String { try String(contentsOfFile: "\(root)/\(path)", encoding: .utf8) }

  func write(_ data: Data, to name: String) throws { try FileWriter.write(data, to: "\(folder)/\(name)") }

  /// `Data(contentsOf:)` leaks on an empty file, which fails the address sanitizer.
  func data(of name: String) throws -> Data {
    try FileHandle(forReadingFrom: URL(filePath: "\(folder)/\(name)")).readToEnd() ?? Data()
  }

  func text(of name: String) throws -> String { String(decoding: try data(of: name), as: UTF8.self) }

  func caretd(_ arguments: String..., input: String = "") throws -> Outcome {
    try run([Self.caretd] + arguments, input: input)
  }

  /// Runs bash, for which `caretd` is the executable under test.
  func shell(_ script: String) throws -> Outcome { try run(["bash", "-c", script]) }

  func run(_ arguments: [String], input: String = "") throws -> Outcome {
    try write(Data(input.utf8), to: ".input")
    let command = ["sh", "-c", #"exec timeout --signal=KILL 120 "$@" <.input >.output 2>.errors"#, "sh"] + arguments
    let status = try spawn(command).wait()
    return Outcome(status: status, output: try text(of: ".output"), errors: try text(of: ".errors"))
  }

  /// Plays the lines as a script.
  func play(_ lines: String..., show: Bool = false) throws -> Outcome {
    try run([Self.caretd, "run", "-"] + (show ? ["--show"] : []), input: lines.joined(separator: "\n"))
  }

  /// Starts a process in the folder.
  func spawn(_ arguments: [String]) throws -> pid_t {
    var environment = ProcessInfo.processInfo.environment
    environment["PATH"] = "\(URL(filePath: Self.caretd).deletingLastPathComponent().path):\(environment["PATH"] ?? "")"
    environment["CARETD_SOCKET"] = "\(folder)/socket"
    environment["TMPDIR"] = folder
    environment["XDG_STATE_HOME"] = "\(folder)/.state"
    environment["XDG_CONFIG_HOME"] = "\(folder)/.config"
    let words = (["env", "--chdir=\(folder)"] + arguments).map { strdup($0) }
    let variables = environment.map { strdup("\($0)=\($1)") }
    defer { for word in words + variables { free(word) } }
    var id: pid_t = 0
    try #require(posix_spawnp(&id, "env", nil, nil, words + [nil], variables + [nil]) == 0)
    return id
  }
}

extension pid_t {
  /// The exit status, or minus the signal that ended the process.
  @discardableResult func wait() -> Int32 {
    var status: Int32 = 0
    while waitpid(self, &status, 0) < 0 && errno == EINTR {}
    return status & 0x7F == 0 ? status >> 8 : -(status & 0x7F)
  }
}

/// The ways in which people's tools save one text.
enum SavedForm: CaseIterable {
  case plain, crlf, byteOrderMark, utf16LittleEndian, utf16BigEndian, windows1252

  func data(_ text: String) throws -> Data {
    switch self {
    case .plain: Data(text.utf8)
    case .crlf: Data(text.replacingOccurrences(of: "\n", with: "\r\n").utf8)
    case .byteOrderMark: Data(("\u{FEFF}" + text).utf8)
    case .utf16LittleEndian: try [0xFF, 0xFE] + #require(text.data(using: .utf16LittleEndian))
    case .utf16BigEndian: try [0xFE, 0xFF] + #require(text.data(using: .utf16BigEndian))
    case .windows1252: try #require(text.data(using: .windowsCP1252))
    }
  }
}
