import CaretSystem

extension Disk {
  /// Writes a complete, synced copy beside the file and puts it in the file's place, so that the file is always whole.
  /// Symbolic links stay, and so do the mode and, where permitted, the owner.
  static func write(_ bytes: [UInt8], to path: FilePath) throws(SystemError) {
    guard let target = path.entriesOnTheWay.last else { throw .isFolder("save \(path)") }
    let copy = target.folder.appending(FilePath(".caretd-" + String(UInt64.random(in: 0...(.max)), radix: 36)))
    do throws(SystemError) {
      let old = try writableStatus(of: target.path, named: path)
      let file = try Descriptor(opening: copy, for: .creating(permissions: old == nil ? 0o666 : 0o600))
      defer { file.close() }
      do throws(SystemError) {
        try file.writeAll(bytes)
        if let old { try keepAttributes(old, in: file, named: path) }
        try file.sync()
        try replace(target.path, old, by: copy, holding: bytes)
      } catch {
        FileSystem.removeFile(copy)
        throw error
      }
    } catch {
      throw error.reworded(as: "save \(path)")
    }
    sync(folder: target.folder)
  }

  /// Nil if there is no file yet.
  private static func writableStatus(of target: FilePath, named path: FilePath) throws(SystemError) -> FileStatus? {
    let status: FileStatus
    do {
      status = try FileStatus(of: target)
    } catch {
      guard error.isNoSuchName else { throw error }
      return nil
    }
    try requireFile(status, at: path)
    try FileSystem.requireWritable(target)
    return status
  }

  private static func keepAttributes(_ old: FileStatus, in file: Descriptor, named path: FilePath) throws(SystemError) {
    if (try? file.setOwner(old.owner, group: old.group)) == nil { try? file.setOwner(nil, group: old.group) }
    do {
      try file.setPermissions(old.permissions)
    } catch {
      throw SystemError(message: error.reworded(as: "keep the mode of \(path)").description)
    }
  }

  /// Renaming would part a file from its other hard links, so such a file is overwritten, now that the copy is safe.
  private static func replace(_ target: FilePath, _ old: FileStatus?, by copy: FilePath, holding bytes: [UInt8])
    throws(SystemError)
  {
    guard let old, old.linkCount > 1 else { return try FileSystem.rename(copy, to: target) }
    try overwrite(target, size: old.size, with: bytes)
    FileSystem.removeFile(copy)
  }

  private static func overwrite(_ path: FilePath, size: Int, with bytes: [UInt8]) throws(SystemError) {
    let file = try Descriptor(opening: path, for: .overwriting)
    defer { file.close() }
    do {
      if bytes.count > size { try file.reserve(size: bytes.count) }
    } catch {
      try? file.setSize(size)
      throw error
    }
    try file.writeAll(bytes)
    try file.setSize(bytes.count)
    try file.sync()
  }

  /// Makes the new name last through a crash, where the file system allows.
  private static func sync(folder path: FilePath) {
    guard let folder = try? Descriptor(opening: path, for: .folder) else { return }
    try? folder.sync()
    folder.close()
  }
}
