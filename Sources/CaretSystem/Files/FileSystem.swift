import Glibc

/// Calls on files and folders by name.
package enum FileSystem {
  package static func isReadable(_ path: FilePath) -> Bool { access(path.cString, R_OK) == 0 }

  package static func requireWritable(_ path: FilePath) throws(SystemError) {
    try check(access(path.cString, W_OK), orFailTo: "write \(path)")
  }

  /// Takes the place of any file at `newPath`, in one step.
  package static func rename(_ path: FilePath, to newPath: FilePath) throws(SystemError) {
    try check(Glibc.rename(path.cString, newPath.cString), orFailTo: "rename \(path)")
  }

  /// Does nothing if it cannot.
  package static func removeFile(_ path: FilePath) { unlink(path.cString) }

  /// The names in a folder, in the order of their bytes; none if it cannot be read.
  package static func names(in folder: FilePath) -> [FilePath] {
    guard let stream = opendir(folder.cString) else { return [] }
    defer { closedir(stream) }
    var names: [FilePath] = []
    while let entry = readdir(stream), let offset = MemoryLayout<dirent>.offset(of: \.d_name) {
      names.append(FilePath(cString: (UnsafeRawPointer(entry) + offset).assumingMemoryBound(to: CChar.self)))
    }
    return names.filter { $0 != "." && $0 != ".." }.sorted()
  }

  /// Makes a folder that only the user can enter, or checks that the one that is there is such a folder.
  package static func makePrivateFolder(_ folder: FilePath) throws(SystemError) {
    guard mkdir(folder.cString, 0o700) == 0 || errno == EEXIST else { throw SystemError("create \(folder)") }
    let status = try FileStatus(of: folder, followingLink: false)
    guard status.kind == .folder, status.owner == Process.user, status.permissions & 0o077 == 0 else {
      throw SystemError(message: "\(folder) must be a folder that only you can enter")
    }
  }

  package static var temporaryFolder: FilePath { Process.path(inVariable: "TMPDIR") ?? "/tmp" }

  /// A new private folder in $TMPDIR.
  package static func makeTemporaryFolder() throws(SystemError) -> FilePath {
    let parent = temporaryFolder
    var template = parent.appending("caretd-XXXXXX").cString
    guard mkdtemp(&template) != nil else { throw SystemError("make a folder in \(parent)") }
    return FilePath(cString: template)
  }

  /// Removes a folder that holds only files, and those files, as far as it can.
  package static func removeFolder(_ folder: FilePath) {
    for name in names(in: folder) { removeFile(folder.appending(name)) }
    rmdir(folder.cString)
  }
}
