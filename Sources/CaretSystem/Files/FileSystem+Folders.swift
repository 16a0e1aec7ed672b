import Glibc

extension FileSystem {
  /// Makes a folder and those above it, as far as they are missing. The permissions are before the umask.
  package static func makeFolders(_ folder: FilePath, permissions: UInt32) throws(SystemError) {
    var path = FilePath.root
    for name in folder.absolute.components {
      path = path.appending(name)
      guard mkdir(path.cString, permissions) == 0 || errno == EEXIST else { throw SystemError("create \(path)") }
    }
  }

  /// False if it is still there, as one that holds something is.
  @discardableResult package static func removeEmptyFolder(_ folder: FilePath) -> Bool { rmdir(folder.cString) == 0 }

  package static func remove(_ path: FilePath) throws(SystemError) {
    try check(unlink(path.cString), orFailTo: "remove \(path)")
  }

  package static func makeLink(_ path: FilePath, to target: FilePath) throws(SystemError) {
    try check(symlink(target.cString, path.cString), orFailTo: "create \(path)")
  }

  /// Fails for a symbolic link.
  package static func setPermissions(_ permissions: UInt32, of path: FilePath) throws(SystemError) {
    try check(fchmodat(AT_FDCWD, path.cString, permissions, AT_SYMLINK_NOFOLLOW), orFailTo: "set the mode of \(path)")
  }
}
