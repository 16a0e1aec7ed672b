import CLinux
import Glibc

extension FileSystem {
  /// Whether any process at all has the file open for writing. Nil where the system will not say: for another user's file,
  /// or a remote one.
  ///
  /// It holds a lease for a microsecond, in which a writer that opens the file without waiting would fail. So only a save
  /// uses it, on a file that it has taken out of its name or is about to overwrite in place. `Writers` speaks for all others.
  package static func hasWriter(byLease path: FilePath) -> Bool? {
    guard !isRemote(path), (try? FileStatus(of: path))?.kind == .file,
      let file = try? Descriptor(opening: path, for: .readingWithoutWaiting)
    else { return nil }
    defer { file.close() }
    // A read lease is granted only while there is no writer.
    if caret_take_lease(file.number, false) != 0 { return errno == EAGAIN ? true : nil }
    _ = caret_end_lease(file.number)
    return false
  }

  /// Whether opening a local file would wait for another program's lease.
  package static func isLeased(_ path: FilePath) -> Bool {
    guard !isRemote(path), (try? FileStatus(of: path))?.kind == .file else { return false }
    do { try Descriptor(opening: path, for: .readingWithoutWaiting).close() } catch { return error.isLeased }
    return false
  }

  /// Swaps two files in one step. False means that the file system cannot do that.
  package static func exchange(_ path: FilePath, with other: FilePath) throws(SystemError) -> Bool {
    if caret_exchange(path.cString, other.cString) == 0 { return true }
    guard errno == EINVAL || errno == ENOSYS else { throw SystemError("rename \(path)") }
    return false
  }

  /// False means that `newPath` is taken.
  package static func rename(_ path: FilePath, toFreeName newPath: FilePath) throws(SystemError) -> Bool {
    if caret_rename_to_free_name(path.cString, newPath.cString) == 0 { return true }
    if errno == EEXIST { return false }
    guard errno == EINVAL || errno == ENOSYS else { throw SystemError("rename \(path)") }
    guard (try? FileStatus(of: newPath)) == nil else { return false }
    try rename(path, to: newPath)
    return true
  }
}

extension Descriptor {
  /// Makes whoever opens the file wait until `letOthersIn`. False means that somebody else has it open. Where the system
  /// gives no lease, as for another user's file or a remote one, it does nothing and gives true.
  package func keepOthersOut() -> Bool { caret_take_lease(number, true) == 0 || errno != EAGAIN }

  package func letOthersIn() { _ = caret_end_lease(number) }
}
