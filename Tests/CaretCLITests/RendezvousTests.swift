import CaretRPC
import CaretServer
import CaretSystem
import Foundation
import Testing

/// Finding, starting and stopping the one daemon.
@Suite struct RendezvousTests {
  private let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test func aClientWithNoRuntimeFolderFindsTheDaemon() throws {
    let outcome = try sandbox.shell(
      #"""
      export CARETD_SOCKET= HOME=$PWD XDG_STATE_HOME=$PWD XDG_RUNTIME_DIR=$PWD/run; mkdir run
      caretd serve & echo $!
      until [[ -S $(echo .cache/caretd/*) ]]; do sleep 0.05; done
      XDG_RUNTIME_DIR= caretd status --json
      kill $!; wait
      """#)
    let messages = try outcome.messages
    #expect(messages.count == 2 && messages[1]["pid"] == messages[0])
    #expect(messages.last?["version"] == .string(caretdVersion) && messages.last?["outdated"] == false)
  }

  @Test func aRuntimeFolderGivesWayOnlyToADaemonThatHadNone() throws {
    _ = try sandbox.shell("mkdir last other; touch last/socket other/socket; ln -s last/socket 1; ln -s other/socket 2")
    let folder = FilePath(sandbox.folder).canonical
    func found(signpost: FilePath) throws -> FilePath {
      try SocketPlaces(
        announced: folder.appending("own"), usual: nil, fallback: folder.appending("last"),
        signpost: folder.appending(signpost)
      ).socket(where: FileSystem.isReadable)
    }
    #expect(try found(signpost: "1") == folder.appending("last/socket"))
    #expect(try found(signpost: "2") == folder.appending("own/socket"))
  }

  @Test func aDeletedSocketComesBackAndTheDaemonStops() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let editor = try Peer(of: daemon)
    try editor.request("caret/open", ["uri": "untitled:a", "text": "kept"])
    let outcome = try sandbox.shell(
      "rm socket socket.lock; until [[ -S socket ]]; do sleep 0.05; done; sleep 0.05; caretd status --json")
    #expect(try Field(outcome.messages.first)["documents"].elements().count == 1)
    #expect(try sandbox.caretd("serve").errors.contains("a daemon already serves"))
    #expect(try sandbox.caretd("stop").output.hasPrefix("Stopped the daemon"))
    #expect(try daemon.wait() == 0)
    #expect(try sandbox.caretd("stop").output == "No shared daemon is running.\n")
  }

  @Test(arguments: [("0.1.0", true), ("0.10.0", false), (caretdVersion, false)])
  func statusSaysWhenTheDaemonIsOlder(version: String, isOlder: Bool) throws {
    let script = """
      import json, socket, subprocess
      listener = socket.socket(socket.AF_UNIX)
      listener.bind("socket")
      listener.listen()
      for words in ["status"], ["status", "--json"], ["text", "f"]:
          with subprocess.Popen(["caretd", *words], stderr=1), listener.accept()[0] as peer:
              stream = peer.makefile("rb")
              for header in stream:
                  stream.readline()
                  message = json.loads(stream.read(int(header.split()[1])))
                  result = {"serverInfo": {"version": "\(version)"}, "documents": [], "clients": []}
                  if "id" in message:
                      body = json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}).encode()
                      peer.sendall(b"Content-Length: %d\\r\\n\\r\\n%s" % (len(body), body))
      """
    let output = try sandbox.run(["python3", "-c", script]).output
    #expect(output.hasPrefix("Daemon \(version), process ") && output.contains(#""outdated":\#(isOlder)"#))
    #expect(output.contains("older than this program; run `caretd stop`") == isOlder)
    #expect(output.contains("It is older than this program, \(caretdVersion).") == isOlder)
  }

  @Test func aStartedDaemonInheritsNoDescriptor() throws {
    let outcome = try sandbox.shell(
      #"""
      caretd connect </dev/null 7>held
      ls -l /proc/$(caretd status | grep -oP 'process \K\d+')/fd
      caretd stop
      """#)
    #expect(outcome.output.contains("socket.lock") && !outcome.output.contains("held"))
  }

  @Test func aDaemonEndsWithTheProcessThatItWasToldOf() throws {
    let outcome = try sandbox.shell(
      #"""
      mkfifo input; sleep 100 & editor=$!
      caretd <input >answer & daemon=$!
      exec 7>input; echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"processId":'$editor'}}' >&7
      until [[ -s answer ]]; do sleep 0.05; done
      kill $editor; wait $editor; wait $daemon; echo $?
      """#)
    #expect(outcome.output == "1\n")
  }
}
