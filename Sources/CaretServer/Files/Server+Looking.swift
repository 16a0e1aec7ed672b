import CaretRPC
import CaretStorage
import CaretSystem
import CaretWorkspace

/// Before the loop uses what the `Lookout` says of a path, it has a thread look there.
extension Server {
  /// In milliseconds: a remote file system that is silent for longer counts as hung.
  private static let patience = 5000

  var lookout: Lookout { watcher.lookout }

  /// What all spellings of a URI have in common.
  func location(of uri: String) -> Location { Location(FileURI.key(of: uri, resolving: lookout.canonical)) }

  /// It fails if a remote file system hangs.
  func look(at paths: [FilePath], then next: @escaping () throws -> Reply) throws -> Reply {
    guard let index = paths.firstIndex(where: lookout.needsThread) else { return try next() }
    return try wait(on: paths[index]) {
      lookout.look(at: paths[index], then: $0)
    } then: { [self] hasAnswered in
      guard hasAnswered else {
        throw RPCError.requestFailed("the file system of \(paths[index]) does not answer", reason: "io")
      }
      return try look(at: paths[index...].filter { $0 != paths[index] }, then: next)
    }
  }

  /// The same for the user's settings. If their file system hangs, those that were read last count.
  func lookAtSettings(then next: @escaping () throws -> Reply) throws -> Reply {
    try wait(on: lookout.remoteHome, lookout.lookAtSettings) { _ in try next() }
  }

  /// Goes on once the lookout has called back, or with false once the file system of `path` counts as hung. A local disk
  /// never does: it may be spinning up.
  func wait(
    on path: FilePath?, _ start: (@escaping () -> Void) -> Void, then next: @escaping (Bool) throws -> Reply
  ) throws -> Reply {
    guard let path, FileSystem.isRemote(path) else { return try .wait(for: start, milliseconds: nil, then: next) }
    let left = (lookout.silentSince(path) ?? scheduler.now) + Self.patience - scheduler.now
    return try left > 0 ? .wait(for: start, milliseconds: left, then: next) : next(false)
  }
}

extension Call {
  /// Looks at the settings and at the file that the call names, unless it is about a buffer of this connection's.
  func lookingFirst(_ next: @escaping () throws -> Reply) throws -> Reply {
    guard connection.phase == .running else { return try next() }
    guard let uri = try? uri() else { return try server.lookAtSettings(then: next) }
    guard connection.buffers[Location(uri)] != nil else { return try look(at: uri, then: next) }
    // A visitor is told which files are secret.
    return try connection.options.isVisitor ? server.lookAtSettings(then: next) : next()
  }

  func look(at uri: String, then next: @escaping () throws -> Reply) throws -> Reply {
    try server.lookAtSettings {
      guard let path = FileURI.path(of: uri) else { return try next() }
      return try server.wait(on: nil, { server.lookout.approach(path, then: $0) }) { _ in
        try server.look(at: [path], then: next)
      }
    }
  }
}

extension DocumentFile {
  /// Looks at the file, and at each path by which a client came to it.
  func look(andAt caller: String? = nil, then next: @escaping () throws -> Reply) throws -> Reply {
    try server.look(at: [file.place.path] + paths(andThatOf: caller), then: next)
  }
}

extension FilePath {
  /// The cost of work on this file, for a `Reply`. However short the file is, its disk or another program's lease may take
  /// seconds. Work on a remote one takes a thread in any daemon.
  func cost(_ local: Int = 0) -> Int? { FileSystem.isRemote(self) ? nil : max(local, 1 << 19) }
}
