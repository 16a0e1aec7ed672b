import Glibc

/// Calls on an open file.
extension Descriptor {
  /// What a file is opened for. The permissions are those of a new file, before the umask.
  package enum Purpose {
    /// Anything that can be read. Opening a named pipe waits for its writer.
    case reading
    case readingWithoutWaiting
    case folder
    /// A file that exists, from its start. Nothing is cut off.
    case overwriting
    /// A file that must not exist yet.
    case creating(permissions: UInt32)
    case appending(permissions: UInt32)
    /// A private file that serves only to be locked. It is made if need be, and must not be a symbolic link.
    case locking
  }

  /// `action` is what an error says could not be done.
  package init(opening path: FilePath, for purpose: Purpose, orFailTo action: @autoclosure () -> String = "open")
    throws(SystemError)
  {
    let (flags, permissions): (Int32, UInt32) =
      switch purpose {
      case .reading: (O_RDONLY, 0)
      case .readingWithoutWaiting: (O_RDONLY | O_NONBLOCK, 0)
      case .folder: (O_RDONLY | O_DIRECTORY, 0)
      case .overwriting: (O_RDWR, 0)
      case .creating(let permissions): (O_WRONLY | O_CREAT | O_EXCL, permissions)
      case .appending(let permissions): (O_WRONLY | O_CREAT | O_APPEND, permissions)
      case .locking: (O_RDWR | O_CREAT | O_NOFOLLOW, 0o600)
      }
    guard !ReservedFiles.contains(path) else { throw SystemError(message: "\(path) is the journal's own file") }
    try self.init(open(path.cString, flags | O_NOCTTY | O_CLOEXEC, permissions), orFailTo: action())
  }

  /// Up to `limit` bytes at `offset`, without moving the place of the next read. None at the end or on a fault.
  package func peek(upTo limit: Int, at offset: Int) -> [UInt8] {
    [UInt8](unsafeUninitializedCapacity: max(1, limit)) { room, count in
      count = max(0, pread(number, room.baseAddress, limit, offset))
    }
  }

  /// Returns once all that was written is on the disk.
  package func sync() throws(SystemError) { try check(fsync(number), orFailTo: "sync") }

  package func setSize(_ size: Int) throws(SystemError) { try check(ftruncate(number, size), orFailTo: "resize") }

  /// Makes sure that a full disk cannot fail a write to the first `size` bytes.
  package func reserve(size: Int) throws(SystemError) {
    let code = posix_fallocate(number, 0, size)
    guard code == 0 else { throw SystemError("reserve room", code: code) }
  }

  package func setOwner(_ owner: UInt32, group: UInt32) throws(SystemError) {
    try check(fchown(number, owner, group), orFailTo: "set the owner")
  }

  package func setPermissions(_ permissions: UInt32) throws(SystemError) {
    try check(fchmod(number, permissions), orFailTo: "set the mode")
  }

  /// Takes the advisory lock, which closing gives up. False means that another process holds it.
  package func tryLock() throws(SystemError) -> Bool {
    if flock(number, LOCK_EX | LOCK_NB) == 0 { return true }
    guard errno == EWOULDBLOCK else { throw SystemError("lock") }
    return false
  }
}
