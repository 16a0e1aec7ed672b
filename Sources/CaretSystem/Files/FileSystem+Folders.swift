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
}
