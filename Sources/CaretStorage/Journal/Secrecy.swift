import CaretSystem

/// Why a file is secret. Nothing of such a file is stored, and an agent gets and changes only what is on disk.
package enum Secrecy: String, Sendable {
  /// Its path, or its link's, fits one of the `SecretPaths`.
  case name
  /// Only its owner can read it although the umask allows more, and git does not track it.
  case mode
  /// Its last editor opened it with `journal: false`.
  case optedOut
  /// The user's settings cannot be read, so any file may be.
  case settings

  /// By the user's settings. `path` must be absolute.
  package static func of(_ path: FilePath) -> Secrecy? {
    guard let settings = try? JournalSettings.ofUser() else { return .settings }
    return settings.secrecy(of: path)
  }

  private static let othersRead: UInt32 = 0o044

  /// Whether the file's mode makes it secret. It may run git.
  static func isPrivate(_ path: FilePath) -> Bool {
    (try? FileStatus(of: path)).map(isNarrow) == true && !Git.tracks(path.canonical)
  }

  /// Whether only its owner can read it although the umask allows more.
  static func isNarrow(_ file: FileStatus) -> Bool {
    file.permissions & othersRead == 0 && Process.umask & othersRead != othersRead
  }
}

/// Each file that was opted out has a mark: an empty file, whose name does not spell out the path.
extension JournalSettings {
  /// `path` must be absolute.
  package func secrecy(of path: FilePath) -> Secrecy? {
    secrecy(of: path, canonical: path.canonical) { Secrecy.isPrivate(path) }
  }

  func secrecy(of path: FilePath, canonical: FilePath, isPrivate: () -> Bool) -> Secrecy? {
    let named = secrets.verdict(on: path, canonical: canonical)
    if named == true { return .name }
    if isListedAsOptedOut(canonical) ?? (Disk.Stamp(mark(of: canonical)) != nil) { return .optedOut }
    return named == nil && isPrivate() ? .mode : nil
  }

  /// Remembers what an editor chose for a canonical path, for those who come when it has gone.
  package func setOptedOut(_ isOut: Bool, for path: FilePath) {
    guard isOut else { return FileSystem.removeFile(mark(of: path)) }
    guard secrets.verdict(on: path) != true else { return }
    try? FileSystem.makeFolders(marksFolder, permissions: 0o700)
    try? Descriptor(opening: mark(of: path), for: .appending(permissions: 0o600)).close()
  }

  /// Settings that know the marks as they are now, and never look for one.
  func listingOptedOut() -> JournalSettings {
    var settings = self
    settings.listedMarks = Set(FileSystem.names(in: marksFolder).map(marksFolder.appending))
    return settings
  }

  /// Nil if the marks were not listed.
  func isListedAsOptedOut(_ path: FilePath) -> Bool? { listedMarks?.contains(mark(of: path)) }

  mutating func noteOptedOut(_ isOut: Bool, for path: FilePath) {
    let mark = mark(of: path)
    if isOut { listedMarks?.insert(mark) } else { listedMarks?.remove(mark) }
  }

  private var marksFolder: FilePath { folder.appending("opted-out") }

  private func mark(of path: FilePath) -> FilePath {
    marksFolder.appending(FilePath(String(path.bytes.stableHash, radix: 16)))
  }
}

extension Sequence<UInt8> {
  /// FNV-1a, which is the same in every process.
  package var stableHash: UInt64 { reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 } }
}
