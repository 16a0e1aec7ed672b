/// Files that a library has locked for this process. Closing any descriptor of one would end its locks, so
/// `Descriptor` opens none of them, under any name.
package final class ReservedFiles: Sendable {
  private static let all = Locked<[FilePath]>([])

  private let paths: [FilePath]

  /// They are reserved for as long as it lives, and need not exist.
  package init(_ paths: [FilePath]) {
    self.paths = paths
    Self.all.withLock { $0 += paths }
  }

  deinit {
    Self.all.withLock { all in for path in paths { _ = all.firstIndex(of: path).map { all.remove(at: $0) } } }
  }

  package static func contains(_ path: FilePath) -> Bool {
    guard case let reserved = all.withLock({ $0 }), !reserved.isEmpty, let status = try? FileStatus(of: path) else {
      return false
    }
    return reserved.contains { (try? FileStatus(of: $0)).map(status.isSameFile) == true }
  }
}
