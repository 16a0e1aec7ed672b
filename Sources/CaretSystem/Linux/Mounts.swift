import Glibc

/// Tells which paths are remote: on a network's file system, or on one in user space. A file there can change with no
/// event on this machine, and any call on it can hang. So this asks only the kernel's list of mounts, and local folders.
package struct Mounts: Sendable {
  /// An automounter hangs as the server behind it does.
  private static let remoteTypes = Set(
    """
    9p afs autofs beegfs ceph cifs coda fuse fuseblk gfs2 gpfs lustre nfs nfs4 ocfs2 panfs prl_fs smb3 smbfs vboxsf virtiofs
    """.utf8.split(separator: UInt8(ascii: " ")).map(Array.init))

  private static let list = try? Descriptor(open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC), orFailTo: "open")
  private static let latest = Locked<Mounts?>(nil)

  /// Whether each mount point is remote. Empty if none is.
  private var points: [FilePath: Bool] = [:]

  /// From lines in the form of `/proc/self/mountinfo`.
  package init(listing: some Collection<UInt8>) {
    for line in Array(listing).split(separator: UInt8(ascii: "\n")) {
      let fields = line.split(separator: UInt8(ascii: " "))
      guard fields.count > 4, let type = fields[5...].drop(while: { $0 != [UInt8(ascii: "-")] }).dropFirst().first
      else { continue }
      points[Self.unescaped(fields[4])] = Self.remoteTypes.contains(Array(type.prefix { $0 != UInt8(ascii: ".") }))
    }
    if !points.values.contains(true) { points = [:] }
  }

  /// As they are now.
  package static var current: Mounts {
    latest.withLock { latest in
      var change = pollfd(fd: list?.number ?? -1, events: Int16(POLLPRI), revents: 0)
      if poll(&change, 1, 0) <= 0, let latest { return latest }
      var bytes: [UInt8] = []
      while let more = list?.peek(upTo: 16 << 10, at: bytes.count), !more.isEmpty { bytes += more }
      let mounts = Mounts(listing: bytes)
      latest = mounts
      return mounts
    }
  }

  package var areAllLocal: Bool { points.isEmpty }

  /// The first remote mount on the way to an absolute path, through local links too.
  package func remoteMount(of path: FilePath) -> FilePath? {
    guard !areAllLocal else { return nil }
    var found: FilePath?
    _ = path.entries { entry in
      guard found == nil else { return nil }
      // A local mount right under a remote root, such as /tmp, is local.
      if let isRemote = points[entry.path] {
        found = isRemote ? entry.path : nil
        return nil
      }
      found = entry.folder == .root && points[.root] == true ? .root : nil
      return found == nil ? entry.path.linkTarget : nil
    }
    return found
  }

  /// A blank or a backslash is written as a backslash and three octal digits.
  private static func unescaped(_ field: ArraySlice<UInt8>) -> FilePath {
    let parts = field.split(separator: UInt8(ascii: "\\"), omittingEmptySubsequences: false)
    var bytes = Array(parts[0])
    for part in parts.dropFirst() {
      bytes.append(UInt8(String(decoding: part.prefix(3), as: UTF8.self), radix: 8) ?? 0)
      bytes += part.dropFirst(3)
    }
    return FilePath(bytes: bytes)
  }
}

extension FileSystem {
  package static func isRemote(_ path: FilePath) -> Bool { Mounts.current.remoteMount(of: path) != nil }
}
