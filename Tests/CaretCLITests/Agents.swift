import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import Foundation
import Testing

/// A project with a shared daemon, in which a person and agents work.
final class Project {
  static let code = "def area(w, h):\n    return w * h\n\n\ndef greet(name):\n    print('hello', name)\n"

  let sandbox: Sandbox
  var daemon: RunningDaemon

  init() throws {
    sandbox = try Sandbox(["a.py": Self.code])
    daemon = try RunningDaemon(in: sandbox)
    close(try daemon.connect())
  }

  func disk(_ name: String = "a.py") throws -> String { try sandbox.text(of: name) }
  func person(_ name: String = "a.py") throws -> Person { try Person(of: daemon, at: "\(sandbox.folder)/\(name)") }
  func agent(_ name: String = "robot", flags: String = "") throws -> Agent {
    try Agent(name, in: sandbox, flags: flags)
  }
}

/// An editor with one file open, which has always applied all that it was sent.
final class Person {
  let peer: Peer
  private let uri: JSON
  private var version = 0

  init(of daemon: RunningDaemon, at path: String, _ params: JSON = [:]) throws {
    peer = try Peer(of: daemon)
    uri = .string(FileURI.uri(forPath: FilePath(path)))
    try call("open", params)
  }

  var text: String { get throws { try #require(call("text")["text"]?.stringValue) } }

  var hunkSources: [String] {
    get throws { try Field(call("hunks"))["hunks"].elements().map { try $0["source"].string() } }
  }

  @discardableResult func call(_ method: String, _ params: JSON = [:]) throws -> JSON {
    try peer.request("caret/\(method)", params.adding(["uri": uri]))
  }

  /// Types `new` behind the first `anchor`, in the place of `erased`.
  func type(_ new: String, after anchor: String, erasing erased: String = "") throws {
    let rope = Rope(try text)
    let end = try #require(rope.bytes.firstRange(of: Array((anchor + erased).utf8))).upperBound
    let ends = [end - erased.utf8.count, end].map { offset -> JSON in
      let position = rope.position(at: offset, .utf16)
      return ["line": .int(position.line), "character": .int(position.character)]
    }
    version += 1
    try peer.request(
      "textDocument/didChange",
      [
        "textDocument": ["uri": uri, "version": .int(version)],
        "contentChanges": [["range": ["start": ends[0], "end": ends[1]], "text": .string(new)]],
      ])
  }

  func quit() throws { try peer.request("textDocument/didClose", ["textDocument": ["uri": uri]]) }
}

/// A client of `caretd mcp`.
final class Agent {
  let peer: Peer
  private let process: pid_t

  init(_ name: String, in sandbox: Sandbox, flags: String) throws {
    let pipes = ["in", "out"].map { "\(sandbox.folder)/.\(name)-\($0)" }
    for pipe in pipes { try #require(mkfifo(pipe, 0o600) == 0) }
    process = try sandbox.spawn(["bash", "-c", "exec caretd mcp \(flags) <\(pipes[0]) >\(pipes[1])"])
    let input = FileHandle(fileDescriptor: open(pipes[0], O_WRONLY | O_CLOEXEC), closeOnDealloc: true)
    let output = FileHandle(fileDescriptor: open(pipes[1], O_RDONLY | O_CLOEXEC), closeOnDealloc: true)
    peer = try Peer(writing: input, reading: output)
    try peer.request("initialize", ["clientInfo": ["name": .string(name)]])
  }

  deinit {
    kill(process, SIGKILL)
    process.wait()
  }

  /// The answer's text, behind "error: " if it is one.
  @discardableResult func call(_ tool: String, _ arguments: JSON) throws -> String {
    let result = Field(try peer.request("tools/call", ["name": .string(tool), "arguments": arguments]))
    return try (result["isError"].bool() ? "error: " : "")
      + result["content"].elements()[0]["text"].string(atMost: .max)
  }

  @discardableResult func read(_ path: String = "a.py", _ more: JSON = [:]) throws -> String {
    try call("read", more.adding(["path": .string(path)]))
  }

  @discardableResult func edit(_ old: String, _ new: String, in path: String = "a.py", all: Bool = false) throws
    -> String
  {
    try call("edit", ["path": .string(path), "old": .string(old), "new": .string(new), "all": .bool(all)])
  }

  @discardableResult func write(_ text: String, to path: String = "a.py") throws -> String {
    try call("write", ["path": .string(path), "text": .string(text)])
  }
}

extension String {
  /// With each pair's first text replaced by its second.
  func with(_ pairs: (String, String)...) -> String {
    pairs.reduce(self) { $0.replacingOccurrences(of: $1.0, with: $1.1) }
  }
}
