import CaretRPC
import Foundation
import Testing

/// `caretd connect` hands pipes to the daemon, and copies for anything else.
@Suite struct ConnectTests {
  private static let hello = #"{"jsonrpc":"2.0","id":1,"method":"initialize"}"#

  private let sandbox: Sandbox

  init() throws { sandbox = try Sandbox() }

  @Test func theDaemonServesThePipesItselfUntilTheBridgeDies() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let watcher = try Peer(of: daemon)
    let outcome = try sandbox.shell(
      #"""
      mkfifo in out
      caretd connect <in >out &
      exec 3>in 4<out
      echo '\#(Self.hello)' >&3; read -r first <&4
      kill -STOP $!
      echo '{"jsonrpc":"2.0","id":2,"method":"caret/status"}' >&3; read -r second <&4; echo "$second"
      kill -KILL $!
      cat <&4
      """#)
    #expect(outcome.status == 0)
    #expect(try Field(outcome.messages.first)["result"]["clients"].elements().count == 2)
    #expect(try Field(watcher.request("caret/status", [:]))["clients"].elements().count == 1)
  }

  @Test func aPipeBlocksAgainAfterwards() throws {
    let daemon = try RunningDaemon(in: sandbox)
    _ = try Peer(of: daemon)
    let outcome = try sandbox.shell(
      #"echo '\#(Self.hello)' | { caretd connect; python3 -c 'import os; print(os.get_blocking(1))'; } | cat"#)
    #expect(outcome.output.contains("capabilities") && outcome.output.hasSuffix("True\n"))
  }

  @Test func filesAreCopied() throws {
    let daemon = try RunningDaemon(in: sandbox)
    _ = try Peer(of: daemon)
    #expect(try sandbox.caretd("connect", input: Self.hello).messages.map { $0["id"] } == [1])
  }

  @Test(arguments: [
    ("<in >/dev/full", "caretd: cannot write standard output: No space left on device\n"),
    ("<. >out", "caretd: cannot read standard input: Is a directory\n"), ("<in >&5", ""),
  ])
  func aStreamThatFailsIsAnErrorUnlessItsReaderHasGone(streams: String, errors: String) throws {
    let daemon = try RunningDaemon(in: sandbox)
    _ = try Peer(of: daemon)
    let outcome = try sandbox.shell("exec 5> >(:); wait $!; echo '\(Self.hello)' >in; caretd connect \(streams)")
    #expect(outcome.errors == errors)
    #expect((outcome.status == 0) == errors.isEmpty)
  }

  @Test func aDaemonThatTakesNoPipesIsServedByCopying() throws {
    try sandbox.write(
      Data(
        """
        import os, socket
        listener = socket.socket(socket.AF_UNIX)
        listener.bind("bound")
        listener.listen()
        os.rename("bound", "socket")
        while True:
            with listener.accept()[0] as client:
                client.sendall(b"heard " + client.recv(100))
        """.utf8), to: "echo.py")
    let outcome = try sandbox.shell(
      "python3 echo.py & until [[ -e socket ]]; do sleep 0.05; done; echo word | caretd connect | cat; kill $!")
    #expect(outcome.output == "heard word\n")
  }
}
