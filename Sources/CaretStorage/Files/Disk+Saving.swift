import CaretSystem

extension Disk {
  /// Puts `bytes` in the place of `expected`, which is what the file held when it was last read (nil: there was none).
  /// The file keeps its owner, mode, attributes and links. One that is made again gets its `former` rights.
  ///
  /// - Returns: false, with the file as it was, if somebody else has written it or is writing it.
  package static func write(
    _ bytes: [UInt8], to path: FilePath, replacing expected: [UInt8]?, former: Rights.Level? = nil
  )
    throws(SystemError) -> Bool
  {
    guard let target = path.entriesOnTheWay.last else { throw .isFolder("save \(path)") }
    do throws(SystemError) {
      let old = try writableStatus(of: target.path, named: path)
      guard (old == nil) == (expected == nil) else { return false }
      let copy = try SyncedCopy(of: bytes, for: target.path, like: old, or: former)
      let save = Substitution(target: target.path, expected: expected ?? [], copy: copy, bytes: bytes)
      guard try old == nil ? save.create() : save.replace() else { return false }
    } catch {
      throw error.reworded(as: "save \(path)")
    }
    sync(folder: target.folder)
    return true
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

  /// Makes the new name last through a crash, where the file system allows.
  private static func sync(folder path: FilePath) {
    guard let folder = try? Descriptor(opening: path, for: .folder) else { return }
    try? folder.sync()
    folder.close()
  }
}
