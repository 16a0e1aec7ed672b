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
}

extension JournalSettings {
  private static let othersRead: UInt32 = 0o044

  /// `path` must be absolute.
  package func secrecy(of path: FilePath) -> Secrecy? {
    let named = secrets.verdict(on: path)
    if named == true { return .name }
    if Disk.Stamp(mark(of: path)) != nil { return .optedOut }
    guard named == nil, let status = try? FileStatus(of: path), status.permissions & Self.othersRead == 0,
      Process.umask & Self.othersRead != Self.othersRead, !Git.tracks(path.canonical)
    else { return nil }
    return .mode
  }

  /// Remembers what an editor chose, for those who come when it has gone.
  package func setOptedOut(_ isOut: Bool, for path: FilePath) {
    guard isOut else { return FileSystem.removeFile(mark(of: path)) }
    guard secrets.verdict(on: path) != true else { return }
    try? FileSystem.makeFolders(mark(of: path).folder, permissions: 0o700)
    try? Descriptor(opening: mark(of: path), for: .appending(permissions: 0o600)).close()
  }

  /// An empty file, whose name does not spell out the path.
  private func mark(of path: FilePath) -> FilePath {
    folder.appending("opted-out").appending(FilePath(String(path.canonical.bytes.stableHash, radix: 16)))
  }
}

extension Sequence<UInt8> {
  /// FNV-1a, which is the same in every process.
  package var stableHash: UInt64 { reduce(0xCBF2_9CE4_8422_2325) { ($0 ^ UInt64($1)) &* 0x100_0000_01B3 } }
}
