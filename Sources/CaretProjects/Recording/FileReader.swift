import CaretStorage
import CaretSystem

/// Finds what stands at a path, and decides whether its bytes may be stored.
struct FileReader {
  let settings: JournalSettings
  var index = GitIndex()
  /// How many more bytes may be stored.
  private var room: Int

  init(_ settings: JournalSettings) {
    self.settings = settings
    room = settings.mostBytes / 4
  }

  var sizeLimit: Int { min(Contents.sizeLimit, settings.longestText / 2) }

  /// For a file that only comes into sight: what git has unchanged needs no storing, and mostly no reading.
  mutating func adopt(_ path: FilePath, _ status: FileStatus, into contents: Contents, now: Int) -> KnownFile? {
    guard let entry = index.entries[path], let kind = status.versionKind, kind != .folder, status.size <= sizeLimit
    else {
      return read(path, status, unchanged: nil, into: contents, now: now)
    }
    let version = FileVersion(kind, permissions: status.permissions, content: entry.content)
    if entry.vouches(for: status) { return KnownFile(version, status, isSettled: true) }
    return read(path, status, unchanged: version, into: contents, now: now)
  }

  /// Nil if it has gone meanwhile. `contents` gets its bytes, unless they are those of `unchanged`.
  mutating func read(_ path: FilePath, _ status: FileStatus, unchanged: FileVersion?, into contents: Contents, now: Int)
    -> KnownFile?
  {
    guard let kind = status.versionKind else { return nil }
    var file = KnownFile(FileVersion(kind, permissions: status.permissions), status, now: now)
    guard kind != .folder else { return file }
    guard status.size <= sizeLimit else { return file.omitted(because: .tooLarge) }
    guard let bytes = kind == .link ? path.linkTarget?.bytes : try? Disk.read(path, limit: { _ in sizeLimit }) else {
      return (try? FileStatus(of: path, followingLink: false)) == nil ? nil : file.omitted(because: .unreadable)
    }
    let id = bytes.gitBlobID
    file.version?.content = id
    if id == unchanged?.content && status.permissions == unchanged?.permissions { return file }
    guard settings.secrecy(of: path) == nil else { return file.omitted(because: .secret) }
    guard bytes.count <= room else { return file.omitted(because: .noRoom) }
    room -= bytes.count
    contents.hold(bytes, as: id)
    return file
  }

  /// For a path of which nothing is known.
  mutating func read(_ path: FilePath, into contents: Contents, now: Int) -> KnownFile? {
    guard path.parent.canonical == path.parent, let status = try? FileStatus(of: path, followingLink: false) else {
      return nil
    }
    return read(path, status, unchanged: nil, into: contents, now: now)
  }
}
