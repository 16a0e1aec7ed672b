import Glibc

/// What the system knows of a file, apart from its contents.
package struct FileStatus: Sendable {
  package enum Kind: Sendable {
    case file, folder, socket
    /// A symbolic link that was not followed.
    case link
    /// A device or a pipe.
    case other
  }

  package let kind: Kind
  package let size: Int
  package let inode: UInt64
  let device: UInt64
  /// How many names it has.
  package let linkCount: Int
  package let owner: UInt32
  package let group: UInt32
  package let permissions: UInt32
  /// When its contents or its status last changed, since 1970. No program can set this.
  package let changeTime: Duration
  /// When its contents last changed, unless a program has set another time.
  package let writeTime: Duration

  package init(of path: FilePath, followingLink: Bool = true) throws(SystemError) {
    var status = stat()
    try check(followingLink ? stat(path.cString, &status) : lstat(path.cString, &status), orFailTo: "find \(path)")
    self.init(status)
  }

  package init(of file: Descriptor) throws(SystemError) {
    var status = stat()
    try check(fstat(file.number, &status), orFailTo: "examine a file")
    self.init(status)
  }

  func isSameFile(as other: FileStatus) -> Bool { inode == other.inode && device == other.device }

  private init(_ status: stat) {
    switch status.st_mode & S_IFMT {
    case S_IFREG: kind = .file
    case S_IFDIR: kind = .folder
    case S_IFLNK: kind = .link
    case S_IFSOCK: kind = .socket
    default: kind = .other
    }
    size = status.st_size
    inode = UInt64(status.st_ino)
    device = UInt64(status.st_dev)
    linkCount = Int(clamping: status.st_nlink)
    owner = status.st_uid
    group = status.st_gid
    permissions = status.st_mode & 0o7777
    changeTime = .seconds(status.st_ctim.tv_sec) + .nanoseconds(status.st_ctim.tv_nsec)
    writeTime = .seconds(status.st_mtim.tv_sec) + .nanoseconds(status.st_mtim.tv_nsec)
  }
}
