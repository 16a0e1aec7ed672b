import Glibc

/// Where a path leads.
extension FilePath {
  /// A name in a folder.
  package struct Entry: Hashable {
    package var folder: FilePath
    package var name: FilePath

    package var path: FilePath { folder.appending(name) }
  }

  /// More links than this in one path are a loop.
  private static let mostLinks = 40

  /// The same path, from the root.
  package var absolute: FilePath { isAbsolute ? self : (FilePath(".").resolved ?? .root).appending(self) }

  /// The path without links, whether or not its file exists.
  package var canonical: FilePath { resolved ?? entriesOnTheWay.last?.path ?? self }

  /// The path without links; nil if its file does not exist.
  var resolved: FilePath? {
    guard let resolved = realpath(cString, nil) else { return nil }
    defer { free(resolved) }
    return FilePath(cString: resolved)
  }

  /// Every entry that looking up an absolute path passes, through symbolic links too. The last is the file itself,
  /// which need not exist.
  package var entriesOnTheWay: [Entry] { entries(following: \.path.linkTarget) }

  /// The same, where `link` says what an entry leads to.
  func entries(following link: (Entry) -> FilePath?) -> [Entry] {
    var entries: [Entry] = []
    var folders = [FilePath.root]
    var links = 0
    var rest = Array(components.reversed())
    while let name = rest.popLast() {
      if name == ".." && folders.count > 1 { folders.removeLast() }
      if name == "." || name == ".." { continue }
      let entry = Entry(folder: folders[folders.count - 1], name: name)
      entries.append(entry)
      guard links < Self.mostLinks, let target = link(entry) else {
        folders.append(entry.path)
        continue
      }
      links += 1
      if target.isAbsolute { folders = [.root] }
      rest += target.components.reversed()
    }
    return entries
  }

  /// Nil unless it names a symbolic link.
  package var linkTarget: FilePath? {
    withUnsafeTemporaryAllocation(of: CChar.self, capacity: Int(PATH_MAX)) { room in
      let count = room.baseAddress.map { readlink(cString, $0, room.count) } ?? -1
      return count > 0 ? FilePath(bytes: UnsafeRawBufferPointer(room).prefix(count)) : nil
    }
  }
}
