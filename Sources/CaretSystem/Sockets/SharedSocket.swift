import Glibc

/// The Unix socket of a user's shared daemon. Only that user may be at either end.
package struct SharedSocket {
  let path: FilePath
  package private(set) var listener: Descriptor
  private var lock: Descriptor
  /// Of the socket's file, by which it is told from another in its place.
  private var inode: UInt64?

  /// A blocking connection to the daemon at `socket` (nil: the default); nil if none runs there.
  package static func connect(to socket: FilePath?) throws(SystemError) -> Descriptor? {
    let path = try path(socket)
    let peer = try makeSocket()
    do throws(SystemError) {
      try withAddress(path, action: "connect to \(path)") { Glibc.connect(peer.number, $0, $1) }
      guard peer.peerUser == Process.user else {
        throw SystemError(message: "the daemon at \(path) belongs to another user")
      }
      return peer
    } catch {
      peer.close()
      guard error.code == ENOENT || error.code == ECONNREFUSED else { throw error }
      return nil
    }
  }

  /// `socket`, else $CARETD_SOCKET, else the user's default.
  package static func path(_ socket: FilePath?) throws(SystemError) -> FilePath {
    if let given = socket ?? Process.path(inVariable: "CARETD_SOCKET") { return given.absolute }
    return try SocketPlaces().socket { candidate in
      let peer = try? connect(to: candidate)
      peer?.close()
      return peer != nil
    }
  }

  /// Takes the socket, replacing a stale one. A lock beside it, held until the process ends, admits one daemon.
  package init(listeningAt socket: FilePath?) throws(SystemError) {
    path = try Self.path(socket)
    lock = try Self.takeLock(for: path)
    listener = try Self.makeListener(at: path)
    inode = try? FileStatus(of: path).inode
    SocketPlaces().post(path)
  }

  /// Makes the socket again if it was deleted, as cleaners of temporary files do. `listener` is a new one then.
  package mutating func restore() throws(SystemError) {
    guard !isInPlace else { return }
    if case let places = SocketPlaces(), path == places.own { try FileSystem.makePrivateFolder(places.home) }
    if (try? FileStatus(of: lock).linkCount) == 0 { exchange(&lock, with: try Self.takeLock(for: path)).close() }
    exchange(&listener, with: try Self.makeListener(at: path)).close()
    inode = try? FileStatus(of: path).inode
  }

  private var isInPlace: Bool { (try? FileStatus(of: path).inode) == inode }

  private static func takeLock(for path: FilePath) throws(SystemError) -> Descriptor {
    let lock = try openLock(for: path)
    guard (try? lock.tryLock()) != true else { return lock }
    lock.close()
    throw SystemError(message: "a daemon already serves \(path)")
  }

  private static func makeListener(at path: FilePath) throws(SystemError) -> Descriptor {
    try requireSocketOrNothing(at: path)
    if let other = try connect(to: path) {
      other.close()
      throw SystemError(message: "another program serves \(path)")
    }
    FileSystem.removeFile(path)
    let listener = try makeSocket()
    // The file takes this mode. A umask would also reach the files that other threads are making.
    fchmod(listener.number, 0o600)
    do throws(SystemError) {
      try withAddress(path, action: "listen at \(path)") {
        bind(listener.number, $0, $1) == 0 ? listen(listener.number, SOMAXCONN) : -1
      }
    } catch {
      listener.close()
      throw error
    }
    listener.setBlocking(false)
    return listener
  }

  private static func requireSocketOrNothing(at path: FilePath) throws(SystemError) {
    if let status = try? FileStatus(of: path, followingLink: false), status.kind != .socket {
      throw SystemError(message: "\(path) exists and is not a socket")
    }
  }

  /// Fails, with the reason, if no daemon could listen at `path`. The caller closes the lock file.
  package static func openLock(for path: FilePath) throws(SystemError) -> Descriptor {
    try requireSocketOrNothing(at: path)
    return try Descriptor(opening: path.adding(suffix: ".lock"), for: .locking, orFailTo: "create \(path).lock")
  }

  /// The next waiting client, which never blocks; nil if there is none.
  package func accept() throws(SystemError) -> Descriptor? {
    while true {
      let number = Glibc.accept(listener.number, nil, nil)
      if number < 0 && [EAGAIN, EINTR, ECONNABORTED].contains(errno) { return nil }
      let peer = try Descriptor(number, orFailTo: "accept a client")
      if peer.peerUser == Process.user {
        peer.setBlocking(false)
        return peer
      }
      log("refused a client of another user")
      peer.close()
    }
  }

  package func remove() { if isInPlace { FileSystem.removeFile(path) } }

  /// Admits another daemon before this process has ended.
  package func releaseLock() { lock.close() }

  private static func makeSocket() throws(SystemError) -> Descriptor {
    try Descriptor(socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0), orFailTo: "create a socket")
  }

  private static func withAddress(
    _ path: FilePath, action: String, _ call: (UnsafePointer<sockaddr>, socklen_t) -> Int32
  )
    throws(SystemError)
  {
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    guard path.bytes.count < MemoryLayout.size(ofValue: address.sun_path) else {
      throw SystemError(action, code: ENAMETOOLONG)
    }
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.bytes) }
    let status = withUnsafePointer(to: address) { pointer in
      pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) { call($0, socklen_t(MemoryLayout<sockaddr_un>.size)) }
    }
    guard status == 0 else { throw SystemError(action) }
  }
}
