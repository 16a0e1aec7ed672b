import CaretStorage
import CaretSystem

/// A project's files and folders as they were last seen, by absolute path.
struct FileTree {
  /// By folder, and then by name.
  private var listings: [FilePath: [FilePath: KnownFile]] = [:]
  private(set) var count = 0

  subscript(path: FilePath) -> KnownFile? {
    get { listings[path.parent]?[path.name] }
    set {
      let (folder, name) = (path.parent, path.name)
      if let newValue {
        if listings[folder, default: [:]].updateValue(newValue, forKey: name) == nil { count += 1 }
      } else if listings[folder]?.removeValue(forKey: name) != nil {
        count -= 1
        if listings[folder]?.isEmpty == true { listings[folder] = nil }
      }
    }
  }

  func names(in folder: FilePath) -> [FilePath] { listings[folder].map { Array($0.keys) } ?? [] }

  /// All that lies under a folder.
  func paths(under folder: FilePath) -> [FilePath] {
    var found = names(in: folder).map(folder.appending)
    var next = 0
    while next < found.count {
      found += names(in: found[next]).map(found[next].appending)
      next += 1
    }
    return found
  }
}

extension KnownFile {
  /// File systems tell times apart that are further apart than this.
  private static let coarsestTick = Duration.seconds(2)

  /// - Parameter isSettled: whether it is known not to have changed within the tick of its change time.
  init(_ version: FileVersion?, _ status: FileStatus, isSettled: Bool) {
    self.init(version)
    guard version?.kind != .folder else { return }
    let numbers = [Int(truncatingIfNeeded: status.inode), status.size, status.writeTime.nanoseconds]
    size = status.size
    identity = numbers.withUnsafeBytes { Int(truncatingIfNeeded: $0.stableHash) }
    changed = isSettled ? status.changeTime.nanoseconds : 0
  }

  init(_ version: FileVersion?, _ status: FileStatus, now: Int) {
    self.init(version, status, isSettled: status.changeTime + Self.coarsestTick < .milliseconds(now))
  }

  /// Whether there is no need to read it.
  func isCurrent(_ status: FileStatus) -> Bool {
    guard let version, version.kind == status.versionKind, version.permissions == status.permissions else {
      return false
    }
    return self == KnownFile(version, status, isSettled: true)
  }

  /// The same file, without its bytes.
  func omitted(because omission: FileVersion.Omission) -> KnownFile {
    var file = self
    file.version?.omission = omission
    file.version?.content = withUnsafeBytes(of: identity, Array.init)
    return file
  }
}

extension FileStatus {
  /// Nil for what a project does not record, such as a socket.
  var versionKind: FileVersion.Kind? {
    switch kind {
    case .file: .file
    case .link: .link
    case .folder: .folder
    case .socket, .other: nil
    }
  }
}

extension Duration {
  fileprivate var nanoseconds: Int {
    Int(components.seconds) &* 1_000_000_000 &+ Int(components.attoseconds / 1_000_000_000)
  }
}
