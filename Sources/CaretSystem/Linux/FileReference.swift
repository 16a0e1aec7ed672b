import CLinux
import Glibc

/// Stays with a file wherever it is renamed to, as long as that is on its own file system.
package final class FileReference {
  private let descriptor: Descriptor

  /// Nil if there is no file, or if half of the descriptors that the process may have are in use.
  package init?(_ path: FilePath) {
    guard let opened = try? Descriptor(caret_open_reference(path.cString), orFailTo: "open") else { return nil }
    guard opened.number < getdtablesize() / 2 else {
      opened.close()
      return nil
    }
    descriptor = opened
  }

  deinit { descriptor.close() }

  /// Nil once the name that the file had is deleted.
  package var path: FilePath? {
    guard let name = FilePath("/proc/self/fd/\(descriptor.number)").linkTarget,
      let named = try? FileStatus(of: name), named.inode == (try? FileStatus(of: descriptor))?.inode
    else { return nil }
    return name
  }
}
