import CaretSystem

/// Held by the one daemon that records in a journal, and given up by its death.
final class RecordingLock {
  /// Long enough to outwait a command that only looks.
  private static let patience = Duration.milliseconds(100)

  private let file: Descriptor

  /// Makes the folder if need be.
  init(in folder: FilePath) throws {
    try FileSystem.makeFolders(folder, permissions: 0o700)
    try FileSystem.makePrivateFolder(folder)
    let path = folder.appending("lock")
    let file = try Descriptor(opening: path, for: .locking, orFailTo: "open \(path)")
    self.file = file
    guard try retrying(for: Self.patience, { try file.tryLock() ? () : nil }) != nil else { throw JournalError.taken }
  }

  deinit { file.close() }

  static func isHeld(in folder: FilePath) -> Bool {
    // NFS locks only a file that is open for writing.
    guard let file = try? Descriptor(opening: folder.appending("lock"), for: .overwriting) else { return false }
    defer { file.close() }
    return (try? file.tryLock()) == false
  }
}
