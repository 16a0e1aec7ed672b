import Glibc

/// Who may use a file and the folders above it, so that what is made again gets no wider rights than it had.
package struct Rights: Equatable, Sendable {
  package struct Level: Equatable, Sendable {
    package let permissions: UInt32
    /// Nil if it is not known.
    package let group: UInt32?

    package init(permissions: UInt32, group: UInt32?) {
      self.permissions = permissions
      self.group = group
    }

    package init(_ status: FileStatus) {
      self.init(permissions: status.permissions & (status.kind == .folder ? 0o3777 : 0o777), group: status.group)
    }

    /// If the group cannot be given, no other gets its rights.
    package func apply(to file: Descriptor) throws(SystemError) {
      let hasGroup = group.map { fchown(file.number, .max, $0) == 0 } ?? true
      try file.setPermissions(hasGroup ? permissions : permissions & ~0o2070)
    }
  }

  package var file: Level
  /// From the file's own upwards.
  package var folders: [Level]

  package init(file: Level, folders: [Level]) {
    self.file = file
    self.folders = folders
  }

  /// Nil if there is no file. `path` must be absolute, and have no links in it.
  package init?(of path: FilePath) {
    let levels = Self.upwards(from: path).compactMap { try? Level(FileStatus(of: $0)) }
    guard levels.count == path.components.count, let first = levels.first else { return nil }
    self.init(file: first, folders: Array(levels.dropFirst()))
  }

  /// Makes the missing folders above a file, each as it was.
  package func makeFolders(above path: FilePath) throws(SystemError) {
    for (index, folder) in Self.upwards(from: path).dropFirst().enumerated().reversed() {
      guard (try? FileStatus(of: folder)) == nil else { continue }
      let level = folders.dropFirst(index).first
      try FileSystem.makeFolders(folder, permissions: level == nil ? 0o777 : 0o700)
      guard let level else { continue }
      let opened = try Descriptor(opening: folder, for: .folder, orFailTo: "create \(folder)")
      defer { opened.close() }
      try? Level(permissions: level.permissions | 0o700, group: level.group).apply(to: opened)
    }
  }

  /// Makes the file again, empty, with its folders.
  package func create(_ path: FilePath) throws(SystemError) -> Descriptor {
    try makeFolders(above: path)
    let made = try Descriptor(opening: path, for: .creating(permissions: 0o600), orFailTo: "create \(path)")
    // Some file systems have no modes.
    try? file.apply(to: made)
    return made
  }

  private static func upwards(from path: FilePath) -> [FilePath] {
    Array(sequence(first: path) { $0.folder }.prefix(path.components.count))
  }
}
