import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// Ties an open document to its file: merges what others write there, and saves.
///
/// Reading, merging and writing may be done off the loop. The loop takes their results only if nothing else has looked
/// at the file meanwhile, and never looks while a save is under way.
final class DocumentFile {
  /// One look at the file.
  private struct Reading: Sendable {
    let number: Int
    let result: Result<TextFile, FileError>
  }

  private let document: Document
  private let path: FilePath
  private unowned let server: Server
  private var encoding: TextFile.Encoding
  private var watch: FileWatcher.Watch?
  /// Rises with each reading and each save, so that a slow reading or merge from before it is dropped.
  private var looks = 0
  private var write: FileWrite?

  /// `contents` is what the file holds now, if it can be read.
  init(_ document: Document, path: FilePath, contents: (text: Rope, encoding: TextFile.Encoding)?, server: Server) {
    (self.document, self.path, self.server) = (document, path, server)
    encoding = contents?.encoding ?? .utf8
    if let contents { document.fileHolds(contents.text) }
  }

  func startWatching() {
    guard watch == nil else { return }
    watch = server.watcher.watch(path) { [weak self] in self?.changed() }
  }

  func close() {
    watch.map(server.watcher.stop)
    finishSaving()
    looks += 1
  }

  /// Merges any change on disk that is not yet seen. A missing file leaves the text as it is.
  func refresh() throws {
    if let contents = try contents(of: nil) { try merge(contents) }
  }

  /// The same for a handler, with the long work off the loop. `next` follows, unless the document has closed by then.
  func refresh(then next: @escaping () throws -> Reply) -> Reply {
    .after(cost: document.text.count, reader()) { [self] reading in
      try requireOpen()
      guard let replacement = try contents(of: reading).flatMap(document.fileChanged) else { return try next() }
      let look = looks
      return .after(cost: replacement.cost, replacement.prepared) { [self] prepared in
        try requireOpen()
        if look == looks { try document.commitFile(prepared) } else { try refresh() }
        return try next()
      }
    }
  }

  func refreshReportingFaults() { reportingFaults(refresh) }

  /// An editor wrote `text` to the file, and a formatter may have rewritten that since.
  func editorSaved(_ text: Rope) throws {
    guard let contents = try contents(of: nil), document.saved?.text.equals(contents) != true else { return }
    document.fileHolds(text)
    try merge(contents)
  }

  /// Begins a save, right after a refresh. Perform it, on any thread, and then call `finishSaving`.
  func beginSaving() -> FileWrite {
    let write = FileWrite(document.text, revision: document.revision, to: path, in: encoding)
    (self.write, looks) = (write, looks + 1)
    return write
  }

  /// Waits for the save that is under way, if any. Its fault is for whoever asked for it.
  func finishSaving() {
    guard let write else { return }
    self.write = nil
    if (try? write.perform()) != nil {
      document.fileHolds(written: Snapshot(text: write.text, revision: write.revision))
    }
  }

  private func changed() {
    server.workspace.rename(document, to: FileURI.key(of: FileURI.uri(forPath: path)))
    server.scheduler.run(cost: document.text.count, reader()) { [weak self] reading in
      guard let self, reading.number == looks, watch.map(server.watcher.isDisturbed) != true else { return }
      reportingFaults {
        guard let replacement = try contents(of: reading).flatMap(document.fileChanged) else { return }
        server.scheduler.run(cost: replacement.cost, replacement.prepared) { [weak self] prepared in
          guard let self, reading.number == looks else { return }
          reportingFaults { try document.commitFile(prepared) }
        }
      }
    }
  }

  private func merge(_ contents: ArraySlice<UInt8>) throws {
    if let replacement = document.fileChanged(to: contents) { try document.commitFile(replacement.prepared()) }
  }

  private func requireOpen() throws(RPCError) {
    guard document.isOpen else { throw .unknownDocument(document.key) }
  }

  /// Begins a reading, which any thread may carry out.
  private func reader() -> @Sendable () -> Reading {
    finishSaving()
    looks += 1
    return { [number = looks, path, holdsNUL] in
      let result = Result { () throws(FileError) in try TextFile(reading: path, allowingNUL: holdsNUL) }
      return Reading(number: number, result: result)
    }
  }

  /// The text that `reading` found, or the file's text now if that is outdated. Nil if there is no file.
  private func contents(of reading: Reading?) throws(FileError) -> ArraySlice<UInt8>? {
    do {
      let file = try (reading.flatMap { $0.number == looks ? $0 : nil } ?? reader()()).result.get()
      // ASCII says nothing of the encoding, and an empty file may be half of a write.
      let isSilent =
        file.encoding == .utf8
        && (file.text.isEmpty || (encoding == .windows1252 && file.text.allSatisfy { $0 < 0x80 }))
      if !isSilent { encoding = file.encoding }
      return file.text
    } catch {
      guard error.isMissingFile else { throw error }
      return nil
    }
  }

  /// A client may put a NUL in a text. The file that it is saved to has not turned binary then.
  private var holdsNUL: Bool {
    [document.text, document.saved?.text].contains { text in
      text.map { $0.bytes(in: 0..<min($0.count, TextFile.sniffed)).contains(0) } ?? false
    }
  }

  private func reportingFaults(_ body: () throws -> Void) {
    do { try body() } catch {
      let message = "a change on disk was left alone: \(error.asRPCError.message)"
      for member in document.members { server.connection(of: member)?.logError(message) }
    }
  }
}
