import CaretText
import CaretWorkspace

/// Ties an open document to its file: merges what others write there, and saves.
final class DocumentFile {
  private let document: Document
  private let path: String
  private unowned let server: Server
  private var encoding: TextFile.Encoding
  private var watch: FileWatcher.Watch?
  /// Rises with each reading, so that a slow merge of an earlier one is dropped.
  private var readings = 0

  /// `contents` is what the file holds now, if it can be read.
  init(_ document: Document, path: String, contents: TextFile?, server: Server) {
    (self.document, self.path, self.server) = (document, path, server)
    encoding = contents?.encoding ?? .utf8
    if let contents { document.fileHolds(document.text.equals(contents.text) ? document.text : Rope(contents.text)) }
  }

  func startWatching() {
    guard watch == nil else { return }
    watch = server.watcher.watch(path) { [weak self] in self?.changed() }
  }

  func close() {
    watch.map(server.watcher.stop)
    readings += 1
  }

  /// Merges any change on disk that is not yet seen. A missing file leaves the text as it is.
  func refresh() throws {
    guard let contents = try read(), let replacement = document.fileChanged(to: contents) else { return }
    try document.commitFile(replacement.prepared())
  }

  func refreshReportingFaults() { reportingFaults(refresh) }

  /// An editor wrote `text` to the file, and a formatter may have rewritten that since.
  func editorSaved(_ text: Rope) throws {
    guard let contents = try read(), document.saved?.text.equals(contents) != true else { return }
    document.fileHolds(text)
    if let replacement = document.fileChanged(to: contents) { try document.commitFile(replacement.prepared()) }
  }

  func save() throws {
    try refresh()
    let (text, encoding) = (document.text, encoding)
    try FileError.wrapping { [path] () throws(SystemError) in
      try Disk.write(TextFile.bytes(of: text, in: encoding), to: path)
    }
    document.fileHolds(text)
  }

  private func changed() {
    server.workspace.rename(document, to: FileURI.key(of: FileURI.uri(forPath: path)))
    reportingFaults {
      guard let contents = try read(), watch.map(server.watcher.isDisturbed) != true else { return }
      guard let replacement = document.fileChanged(to: contents) else { return }
      let reading = readings
      server.scheduler.run(cost: replacement.cost, replacement.prepared) { [weak self] prepared in
        guard let self, reading == readings else { return }
        reportingFaults { try document.commitFile(prepared) }
      }
    }
  }

  private func read() throws(FileError) -> ArraySlice<UInt8>? {
    readings += 1
    do {
      let file = try TextFile(reading: path, allowingNUL: holdsNUL)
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
