import CaretStorage
import CaretSystem
import CaretWorkspace

extension DocumentFile {
  /// Moves the document to another file if the paths of all its clients lead there now, and nobody has that file open.
  /// Otherwise it stays with its file, and a client whose link was turned is told that file's own name.
  ///
  /// - Parameter caller: the URI of a client that is asking for something, and may not have the document open.
  /// - Returns: whether it moved.
  @discardableResult func followLinks(andThatOf caller: String? = nil) -> Bool {
    let own = file.place.path
    let paths = paths(andThatOf: caller)
    let (lookout, targets) = (server.lookout, paths.map(server.lookout.canonical))
    defer { file.place.keepWatching(paths) }
    if let target = targets.first, target != own, targets.allSatisfy({ $0 == target }),
      lookout.stamp(of: target) != nil, !file.isWriting
    {
      finishSaving()
      if let event = server.workspace.move(document, to: Location(FileURI.uri(forPath: target))) {
        file.place.move(to: target)
        strays = []
        server.publish([event])
        return true
      }
    }
    for (buffer, target) in zip(document.buffers, targets) {
      if target == own { strays.remove(buffer.serial) }
      guard target != own, lookout.stamp(of: target) != nil, own == lookout.canonical(own),
        strays.insert(buffer.serial).inserted
      else { continue }
      server.notifyOfRename(buffer, to: document.location)
    }
    return false
  }

  /// Those by which the clients came to the file.
  func paths(andThatOf caller: String?) -> [FilePath] {
    (document.buffers.map(\.uri) + [caller].compactMap(\.self)).compactMap(FileURI.path(of:))
  }
}

extension Server {
  func notifyOfRename(_ buffer: Buffer, to location: Location) {
    connection(of: buffer)?.notify(.didRenameFile, ["uri": .string(buffer.uri), "newUri": .string(location.uri)])
  }
}
