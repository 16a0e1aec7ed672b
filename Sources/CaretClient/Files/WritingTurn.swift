import CaretSystem

/// Tools that write a file which nobody has open take turns. The lock is the folder's, because a save puts a new file in
/// the old one's place.
package struct WritingTurn {
  /// Another tool that holds the lock for longer is not waited for.
  private static let patience = Duration.seconds(30)

  private let folder: Descriptor?

  /// Waits for the turn.
  package init(at path: FilePath) {
    let folder = try? Descriptor(opening: path.canonical.folder, for: .folder)
    _ = retrying(for: Self.patience) { (try? folder?.tryLock()) == false ? nil : () }
    self.folder = folder
  }

  package func end() { folder?.close() }
}
