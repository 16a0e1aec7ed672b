import CaretSystem

/// A daemon of a script's own, and its connections.
package final class PrivateDaemon {
  /// A daemon that does not listen by then is given up.
  private static let startPatience = Duration.seconds(10)

  package private(set) var clients: [DaemonClient] = []
  private var server: Subprocess?

  /// One client needs only a socket pair. Several meet at a socket in a new folder, which is gone again on return.
  package init(clients count: Int, trace: FilePath?) throws {
    let tracing = trace.map { [Argument(bytes: "--trace=".utf8 + $0.bytes)] } ?? []
    guard count > 1 else {
      clients = [try .startingPrivateDaemon(arguments: tracing)]
      return
    }
    let folder = try FileSystem.makeTemporaryFolder()
    defer { FileSystem.removeFolder(folder) }
    let path = folder.appending("socket")
    // The timeout ends the daemon if this process is killed.
    server = try .caretd(["serve", "--socket", path, "--no-journal", "--idle-timeout", "5"] + tracing)
    while clients.count < count {
      guard let client = try retrying(for: Self.startPatience, { try DaemonClient.shared(at: path) }) else {
        throw Failure("the daemon did not start")
      }
      clients.append(client)
    }
  }

  deinit {
    // It has answered all that it was asked, and would report a gentler signal on our standard error.
    server?.kill()
    server?.wait()
  }
}
