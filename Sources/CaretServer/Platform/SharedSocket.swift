import Glibc

/// The Unix socket of a user's shared daemon. Only that user may be at either end.
package struct SharedSocket {
  let path: String
  let listener: Descriptor

  /// A blocking connection to the daemon at `socket` (nil: the default); nil if none runs there.
  package static func connect(to socket: String?) throws(SystemError) -> Int32? {
    let path = try path(socket)
    let peer = try makeSocket()
    do throws(SystemError) {
      try withAddress(path, action: "connect to \(path)") { Glibc.connect(peer.number, $0, $1) }
      guard isOwnUser(peer) else { throw SystemError(message: "the daemon at \(path) belongs to another user") }
      return peer.number
    } catch {
      peer.close()
      guard error.code == ENOENT || error.code == ECONNREFUSED else { throw error }
      return nil
    }
  }

  /// `socket`, else $CARETD_SOCKET, else one in a folder that only the user can enter, which is made if need be.
  static func path(_ socket: String?) throws(SystemError) -> String {
    if let given = socket ?? Process.variable("CARETD_SOCKET") { return Path.absolute(given) }
    let folder = Process.variable("XDG_RUNTIME_DIR").map { $0 + "/caretd" } ?? "/tmp/caretd-\(geteuid())"
    var status = stat()
    guard mkdir(folder, 0o700) == 0 || errno == EEXIST, lstat(folder, &status) == 0 else {
      throw SystemError("create \(folder)")
    }
    guard status.kind == S_IFDIR, status.st_uid == geteuid(), status.st_mode & 0o077 == 0 else {
      throw SystemError(message: "\(folder) must be a folder that only you can enter")
    }
    return folder + "/socket"
  }

  /// Takes the socket, replacing a stale one. A lock beside it, held until the process ends, admits one daemon.
  init(listeningAt socket: String?) throws(SystemError) {
    let path = try Self.path(socket)
    let lock = try Self.openLock(for: path)
    guard flock(lock.number, LOCK_EX | LOCK_NB) == 0 else {
      throw SystemError(message: "a daemon already serves \(path)")
    }
    guard try Self.connect(to: path) == nil else { throw SystemError(message: "another program serves \(path)") }
    unlink(path)
    let listener = try Self.makeSocket()
    let mask = umask(0o177)
    defer { umask(mask) }
    try Self.withAddress(path, action: "listen at \(path)") {
      bind(listener.number, $0, $1) == 0 ? listen(listener.number, SOMAXCONN) : -1
    }
    listener.setBlocking(false)
    (self.path, self.listener) = (path, listener)
  }

  /// Fails, with the reason, if no daemon could listen at `path`. The caller closes the lock file.
  static func openLock(for path: String) throws(SystemError) -> Descriptor {
    var status = stat()
    guard lstat(path, &status) != 0 || status.kind == S_IFSOCK else {
      throw SystemError(message: "\(path) exists and is not a socket")
    }
    return try Descriptor(open(path + ".lock", O_RDWR | O_CREAT | O_NOFOLLOW, 0o600), orFailTo: "create \(path).lock")
  }

  /// The next waiting client, which never blocks; nil if there is none.
  func accept() throws(SystemError) -> Descriptor? {
    while true {
      let number = Glibc.accept(listener.number, nil, nil)
      if number < 0 && [EAGAIN, EINTR, ECONNABORTED].contains(errno) { return nil }
      let peer = try Descriptor(number, orFailTo: "accept a client")
      if Self.isOwnUser(peer) {
        peer.setBlocking(false)
        return peer
      }
      log("refused a client of another user")
      peer.close()
    }
  }

  func remove() { unlink(path) }

  /// Tells the daemon that no more will be sent.
  static func endOutput(of peer: Descriptor) { shutdown(peer.number, Int32(SHUT_WR)) }

  private static func makeSocket() throws(SystemError) -> Descriptor {
    try Descriptor(socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0), orFailTo: "create a socket")
  }

  private static func isOwnUser(_ peer: Descriptor) -> Bool {
    var credentials: (process: pid_t, user: uid_t, group: gid_t) = (0, 0, 0)
    var size = socklen_t(MemoryLayout.size(ofValue: credentials))
    return getsockopt(peer.number, SOL_SOCKET, SO_PEERCRED, &credentials, &size) == 0 && credentials.user == geteuid()
  }

  private static func withAddress(_ path: String, action: String, _ call: (UnsafePointer<sockaddr>, socklen_t) -> Int32)
    throws(SystemError)
  {
    var address = sockaddr_un()
    address.sun_family = sa_family_t(AF_UNIX)
    guard path.utf8.count < MemoryLayout.size(ofValue: address.sun_path) else {
      throw SystemError(action, code: ENAMETOOLONG)
    }
    withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: path.utf8) }
    let status = withUnsafePointer(to: address) { pointer in
      pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) { call($0, socklen_t(MemoryLayout<sockaddr_un>.size)) }
    }
    guard status == 0 else { throw SystemError(action) }
  }
}
