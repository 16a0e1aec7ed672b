import CaretRPC
import Foundation
import Testing

/// What the system can do to a running daemon.
@Suite struct FaultTests {
  /// Gives a daemon mounts of its own, which need no privilege where user namespaces are allowed.
  static let namespace = ["unshare", "--user", "--map-root-user", "--mount"]
  static let canMount = (try? Sandbox().run(namespace + ["mount", "-t", "tmpfs", "none", "."]).status) == 0

  private let sandbox: Sandbox
  private let big = String(repeating: "new line\n", count: 30_000)

  init() throws { sandbox = try Sandbox(["f": "old\n"]) }

  /// Opens a file, and replaces its text with `big`.
  private func edit(_ name: String, in daemon: RunningDaemon) throws -> (peer: Peer, params: JSON) {
    let (peer, uri) = (try Peer(of: daemon), JSON.string("file://\(sandbox.folder)/\(name)"))
    #expect(try peer.request("caret/open", ["uri": uri])["text"] == "old\n")
    try peer.request("caret/replace", ["uri": uri, "text": .string(big)])
    return (peer, ["uri": uri])
  }

  private var hasCopy: Bool {
    get throws {
      try FileManager.default.contentsOfDirectory(atPath: sandbox.folder).contains { $0.hasPrefix(".caretd-") }
    }
  }

  @Test(arguments: 0..<3) func aKillDuringASaveLeavesTheOldFileOrTheNew(round: Int) throws {
    let daemon = try RunningDaemon(in: sandbox)
    let (peer, params) = try edit("f", in: daemon)
    try peer.send("caret/save", params)
    if round > 0 { try eventually { try hasCopy || sandbox.text(of: "f") != "old\n" } }
    try daemon.wait(sending: SIGKILL)
    #expect(["old\n", big].contains(try sandbox.text(of: "f")))
  }

  @Test func aWriteThatFailsHalfwayLeavesTheFileAndNoCopy() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let (peer, params) = try edit("f", in: daemon)
    try #require(sandbox.run(["prlimit", "--pid=\(daemon.id)", "--fsize=65536"]).status == 0)
    #expect(try peer.request("caret/save", params)["message"] == "cannot save \(sandbox.folder)/f: File too large")
    #expect(try sandbox.text(of: "f") == "old\n" && !hasCopy)
    #expect(try peer.request("caret/text", params)["text"] == .string(big))
  }

  @Test(.enabled(if: canMount), arguments: [("rw", "No space left on device"), ("ro", "Read-only file system")])
  func aFullOrReadOnlyDiskFailsTheSaveWithItsCause(mode: String, cause: String) throws {
    let prelude = "mkdir d; mount -t tmpfs -o size=64k none d; cp f d; mount -o remount,\(mode) d"
    let daemon = try RunningDaemon(in: sandbox, prelude: prelude, wrapper: Self.namespace)
    let (peer, params) = try edit("d/f", in: daemon)
    #expect(try peer.request("caret/save", params)["message"] == "cannot save \(sandbox.folder)/d/f: \(cause)")
    #expect(try peer.request("caret/refresh", params)["baseText"] == "old\n")
  }

  @Test(.enabled(if: canMount), arguments: [("rw", "full"), ("ro", "Read-only file system")])
  func aFullOrReadOnlyJournalIsNamedAndEditingGoesOn(mode: String, cause: String) throws {
    let prelude = "mkdir .state; mount -t tmpfs -o size=64k none .state; mount -o remount,\(mode) .state"
    let daemon = try RunningDaemon(in: sandbox, prelude: prelude, wrapper: Self.namespace)
    let (peer, params) = try edit("f", in: daemon)
    try eventually { try sandbox.text(of: "log").contains("changes are not being recorded") }
    #expect(try sandbox.text(of: "log").contains(cause))
    #expect(try peer.request("caret/save", params)["revision"] == 1)
  }

  @Test func aStopSignalIsACleanExitThatCountsUnsavedFiles() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let editing = try edit("f", in: daemon)
    #expect(try withExtendedLifetime(editing) { try daemon.wait(sending: SIGTERM) } == 0)
    #expect(
      try sandbox.text(of: "log")
        == "caretd: stopping on a signal; files with unsaved changes: 1\n")
    #expect(!FileManager.default.fileExists(atPath: sandbox.folder + "/socket"))
  }

  @Test(arguments: [("exec 5> >(:); wait $!", "Broken pipe"), ("exec 5>/dev/full", "No space left on device")])
  func anOutputThatTakesNothingIsACleanExit(prelude: String, cause: String) throws {
    let outcome = try sandbox.shell(prelude + #"; echo '{"jsonrpc":"2.0","id":1,"method":"initialize"}' | caretd >&5"#)
    #expect(outcome.status == 0)
    #expect(outcome.errors == "caretd: the client stopped listening (cannot write: \(cause)); exiting\n")
  }

  @Test func runningOutOfDescriptorsIsReportedAndPasses() throws {
    let daemon = try RunningDaemon(in: sandbox, prelude: "ulimit -n 32")
    let (peer, params) = try edit("f", in: daemon)
    let crowd = try (0..<40).map { _ in try daemon.connect() }
    try eventually { try sandbox.text(of: "log").contains("cannot accept a client: Too many open files") }
    #expect(try peer.request("caret/save", params)["message"]?.stringValue?.hasSuffix("Too many open files") == true)
    for descriptor in crowd { close(descriptor) }
    try eventually { try peer.request("caret/save", params)["revision"] == 1 }
    #expect(try Peer(of: daemon).request("caret/text", params)["text"] == .string(big))
  }
}
