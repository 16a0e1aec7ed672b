/// Files that a library has locked for this process. Closing any descriptor of one would end its locks, so
/// `Descriptor` opens none of them, under any name.
package final class ReservedFiles: Sendable {
  private struct Entry: Equatable {
    let path: FilePath
    let device: UInt64?
  }

  private static let all = Locked<[Entry]>([])

  private let entries: [Entry]

  /// They are reserved for as long as it lives, and need not exist.
  package init(_ paths: [FilePath]) {
    entries = paths.map { Entry(path: $0, device: try? FileStatus(of: $0.folder).device) }
    Self.all.withLock { $0 += entries }
  }

  deinit {
    Self.all.withLock { all in for entry in entries { _ = all.firstIndex(of: entry).map { all.remove(at: $0) } } }
  }

  /// It asks no file system but the one that `path` is on.
  package static func contains(_ path: FilePath) -> Bool {
    guard case let reserved = all.withLock({ $0 }), !reserved.isEmpty, let status = try? FileStatus(of: path) else {
      return false
    }
    let near = reserved.filter { $0.device == status.device || !FileSystem.isRemote($0.path) }
    return near.contains { (try? FileStatus(of: $0.path)).map(status.isSameFile) == true }
  }
}
