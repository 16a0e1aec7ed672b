import CLinux
import Glibc

/// Stays with a file wherever it is renamed to, as long as that is on its own file system.
package final class FileReference: Sendable {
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

  /// Of a deleted file too.
  package var status: FileStatus? { try? FileStatus(of: descriptor) }

  /// Its name; if it is deleted, the last that it had, while another file has that. A tool that edits a file right after
  /// it was renamed may put a new one in its place.
  package var path: FilePath? {
    guard let name = FilePath("/proc/self/fd/\(descriptor.number)").linkTarget else { return nil }
    let isDeleted = (try? FileStatus(of: descriptor))?.linkCount == 0
    let last = isDeleted ? FilePath(bytes: name.bytes.dropLast(" (deleted)".utf8.count)) : name
    guard let named = try? FileStatus(of: last) else { return nil }
    return isDeleted || named.inode == (try? FileStatus(of: descriptor))?.inode ? last : nil
  }
}
