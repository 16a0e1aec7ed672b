import Glibc

// Small calls that POSIX lacks. Another system needs its own version of this folder.

extension Descriptor {
  /// Lets a pipe carry a long message in fewer turns. Does nothing to other descriptors.
  package func widenPipe() {
    let setPipeSize: Int32 = 1031
    _ = fcntl(number, setPipeSize, Int32(1 << 20))
  }

  /// The user at the other end of a Unix socket.
  var peerUser: UInt32? { peer?.user }

  /// The process at the other end of a Unix socket; nil if it is in a container that this one cannot see into.
  package var peerProcess: Int? { peer.flatMap { $0.process > 0 ? Int($0.process) : nil } }

  /// The numbers of those that this process has open.
  static var openNumbers: [Int32] { FileSystem.names(in: "/proc/self/fd").compactMap { Int32($0.description) } }

  private var peer: (process: pid_t, user: uid_t, group: gid_t)? {
    var credentials: (process: pid_t, user: uid_t, group: gid_t) = (0, 0, 0)
    var size = socklen_t(MemoryLayout.size(ofValue: credentials))
    return getsockopt(number, SOL_SOCKET, SO_PEERCRED, &credentials, &size) == 0 ? credentials : nil
  }
}

extension Process {
  /// Leads to the running program, even after an upgrade has replaced its file.
  package static var ownProgram: FilePath { "/proc/self/exe" }
}

extension Subprocess {
  /// `POSIX_SPAWN_SETSID`, which Glibc's module hides.
  static var newSessionFlag: Int32 { 0x80 }
}
