import Glibc

/// Names of files.
package enum Path {
  /// A name in a folder.
  struct Entry: Hashable {
    var folder: String
    var name: String

    var path: String { folder == "/" ? "/" + name : folder + "/" + name }
  }

  /// More links than this in one path are a loop.
  private static let mostLinks = 40

  static func resolved(_ path: String) -> String? {
    guard let resolved = realpath(path, nil) else { return nil }
    defer { free(resolved) }
    return String(cString: resolved)
  }

  static func absolute(_ path: String) -> String {
    path.utf8.first == UInt8(ascii: "/") ? path : Entry(folder: resolved(".") ?? "/", name: path).path
  }

  /// Every entry that looking up an absolute path passes, through symbolic links too. The last is the file itself,
  /// which need not exist.
  static func entries(leadingTo path: String) -> [Entry] {
    var (entries, folders, links) = ([Entry](), ["/"], 0)
    var rest = Array(components(of: path).reversed())
    while let name = rest.popLast() {
      if name == ".." && folders.count > 1 { folders.removeLast() }
      if name == "." || name == ".." { continue }
      let entry = Entry(folder: folders[folders.count - 1], name: name)
      entries.append(entry)
      guard links < mostLinks, let target = linkTarget(entry.path) else {
        folders.append(entry.path)
        continue
      }
      links += 1
      if target.utf8.first == UInt8(ascii: "/") { folders = ["/"] }
      rest += components(of: target).reversed()
    }
    return entries
  }

  /// The path without links, whether or not its file exists.
  package static func canonical(_ path: String) -> String {
    resolved(path) ?? entries(leadingTo: path).last?.path ?? path
  }

  static func linkTarget(_ path: String) -> String? {
    withUnsafeTemporaryAllocation(of: UInt8.self, capacity: Int(PATH_MAX)) { room in
      let count = room.withMemoryRebound(to: CChar.self) { name in
        name.baseAddress.map { readlink(path, $0, name.count) } ?? -1
      }
      return count > 0 ? String(decoding: room.prefix(count), as: UTF8.self) : nil
    }
  }

  private static func components(of path: String) -> [String] {
    path.utf8.split(separator: UInt8(ascii: "/")).map { String(decoding: $0, as: UTF8.self) }
  }
}
