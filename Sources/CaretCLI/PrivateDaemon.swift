import CaretServer
import Glibc

/// A daemon of a script's own, and its connections.
final class PrivateDaemon {
  /// A daemon that does not listen by then is given up.
  private static let startPatience = Duration.seconds(10)

  private(set) var clients: [DaemonClient] = []
  private var server: Subprocess?

  /// One client needs only a socket pair. Several meet at a socket in a new folder, which is gone again on return.
  init(clients count: Int, trace: String?) throws {
    let tracing = trace.map { ["\(Option.trace.rawValue)=\($0)"] } ?? []
    guard count > 1 else {
      clients = [try .startingPrivateDaemon(arguments: tracing)]
      return
    }
    let folder = try Self.makeFolder()
    defer { Self.remove(folder) }
    let path = folder + "/socket"
    // The timeout ends the daemon if this process is killed.
    server = try .caretd(["serve", Option.socket.rawValue, path, Option.idleTimeout.rawValue, "5"] + tracing)
    while clients.count < count {
      guard let client = try retrying(for: Self.startPatience, { try DaemonClient.shared(at: path) }) else {
        throw Failure("the daemon did not start")
      }
      clients.append(client)
    }
  }

  deinit {
    // It has answered all that it was asked, and would report a gentler signal on our standard error.
    server?.stop(by: SIGKILL)
    server?.wait()
  }

  private static func makeFolder() throws -> String {
    let parent = Process.variable("TMPDIR") ?? "/tmp"
    var template = Array("\(parent)/caretd-XXXXXX".utf8CString)
    guard mkdtemp(&template) != nil else {
      throw SystemError("make a folder in \(parent)")
    }
    return String(decoding: template.dropLast().map(UInt8.init(bitPattern:)), as: UTF8.self)
  }

  private static func remove(_ folder: String) {
    guard let listing = opendir(folder) else { return }
    while let entry = readdir(listing) {
      withUnsafeBytes(of: &entry.pointee.d_name) { name in
        if let start = name.baseAddress { unlinkat(dirfd(listing), start.assumingMemoryBound(to: CChar.self), 0) }
      }
    }
    closedir(listing)
    rmdir(folder)
  }
}
