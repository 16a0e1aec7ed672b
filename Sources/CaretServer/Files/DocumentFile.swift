import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// Ties an open document to its file, and merges what others write there.
final class DocumentFile {
  let document: Document
  let file: TrackedFile
  unowned let server: Server
  /// The file as the clients were last told of it.
  var form: FileForm
  /// The serials of the buffers that know that their link leads elsewhere now.
  var strays: Set<Int> = []
  /// Set while an editor writes the file itself.
  var guarding: Guarding?
  /// What an editor has written for the saved text, if that has lost its mixed line ends.
  var flattened: ArraySlice<UInt8>?
  /// Of the file whose text the document has last taken in; nil if that is not known.
  var mergedStamp: Disk.Stamp?
  /// Since when a writer has held a file that it began anew, and the document has had that revision.
  var halfSeen: (revision: Int, time: Int)?
  private var lastStamp: Disk.Stamp?
  /// If the save that is under way is one change alone: what brings that into the document once it is written.
  var afterWriting: (() -> Void)?
  /// What agents have said that they are about to write.
  var announced = AnnouncedWrites()

  /// `contents` is what the file holds now, if it can be read.
  init(
    _ document: Document, path: FilePath, named: Charset?, contents: (text: Rope, encoding: FileEncoding)?,
    server: Server
  ) {
    self.document = document
    self.server = server
    file = TrackedFile(server.lookout.canonical(path), named: named, found: contents?.encoding, watcher: server.watcher)
    form = FileForm(encoding: file.encoding, lineEnding: contents?.text.usualLineEnding)
  }

  /// `path` is the way that one client came to the file.
  func startWatching(through path: FilePath) { file.place.watch(through: path) { [weak self] in self?.hear($0) } }

  func close() {
    guarding?.timer.cancel()
    file.close()
  }

  /// Whether the file may have changed since this was last asked. It is cheap enough for every key.
  func looksNew() -> Bool {
    let stamp = file.place.stamp
    return exchange(&lastStamp, with: stamp) != stamp || FileSystem.isRemote(file.place.path)
  }

  /// An editor wrote `text` to the file, and a formatter may have rewritten that since.
  func editorSaved(_ text: Rope, by author: Session) throws -> Reply {
    try look { [self] in readEditorsSave(text, by: author) }
  }

  private func readEditorsSave(_ text: Rope, by author: Session) -> Reply {
    followLinks()
    file.wanted = nil
    return read(for: .request) { [self] check in
      let saved = document.saved?.text
      return .after(cost: text.count / 8) {
        (try? check.perform().get()).map { saved?.equals($0.text) != true }
      } then: {
        [self] isNew in
        // If another check has come between, the document knows more than this one does.
        if isNew == true && document.saved?.text.identity == saved?.identity {
          server.publish(document.fileHolds(text, by: author))
        }
        return try mergeIfWhole(check) { _ in .now(.null) }
      }
    }
  }

  /// The last buffer is about to close. The document stays until the save that is under way, if any, has ended.
  func holdUntilSaved() {
    let isWriting = file.isWriting
    finishSaving()
    server.publish(server.workspace.setHeld(isWriting, document))
    if isWriting { server.scheduler.after(milliseconds: Self.pause) { [weak self] in self?.holdUntilSaved() } }
  }

  /// Takes note of a save that has ended, if any. It never waits for one.
  func finishSaving() {
    guard !file.isWriting else { return }
    let commit = afterWriting.take()
    guard let write = file.finishSaving() else { return }
    flattened = nil
    if let commit {
      commit()
    } else {
      server.publish(document.fileHolds(written: Snapshot(text: write.text, revision: write.revision)))
    }
    announceForm()
  }

  private func hear(_ report: FilePlace.Report) {
    switch report {
    case .file(let news):
      file.hear(news)
      if news == .writerFinished {
        // A polled file reports no close.
        takeReading(then: {})
        followLinks()
        checkUnasked(for: .change)
      } else if news == .writerGoesOn && file.state.work == .idle {
        checkUnasked(for: .growth)
      }
    case .committed: endCommittedHunks()
    case .linkChanged: if followLinks() { checkUnasked(for: .change) }
    case .renamed(let path): server.publish([.fileRenamed(document, to: Location(FileURI.uri(forPath: path)))])
    }
  }

  /// Git has moved the branch, perhaps for a commit.
  private func endCommittedHunks() {
    guard document.review.hunks.contains(where: { $0.kind == .change }) else { return }
    let (path, encoding) = (file.place.path, file.encoding)
    let steps = { [self] in
      Reply.after(cost: nil) {
        Git.committedText(of: path, in: encoding)
      } then: { [self] committed in
        guard let committed, document.isOpen else { return .now(.null) }
        return server.update(document, cost: document.text.count + committed.count) { $0.endChanges(in: committed) }
      }
    }
    server.runChore(about: document, steps, report: report)
  }

  /// A check that no client waits for.
  func checkUnasked(for reason: FileCheck.Reason) {
    let steps = { [self] in
      let takesHalf = reason == .growth || file.place.wasQuiet
      return read(for: reason) { [self] in try (takesHalf ? merge : mergeIfWhole)($0) { _ in .now(.null) } }
    }
    server.runChore(about: document, { [self] in try whenQuiet(steps) }, report: report)
  }

  func report(_ error: any Error) {
    let message = "a change on disk was left alone: \(error.asRPCError.message)"
    for buffer in document.buffers { server.connection(of: buffer)?.logError(message) }
  }
}
