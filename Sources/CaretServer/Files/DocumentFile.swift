import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// Ties an open document to its file: merges what others write there, and saves.
///
/// Every change on disk takes the same steps, in `merge`. Its callers differ only in who runs them: a handler's
/// dispatcher, the scheduler, or the caller itself.
final class DocumentFile {
  private let document: Document
  private let file: TrackedFile
  private unowned let server: Server

  /// `contents` is what the file holds now, if it can be read.
  init(_ document: Document, path: FilePath, contents: (text: Rope, encoding: FileEncoding)?, server: Server) {
    self.document = document
    self.server = server
    file = TrackedFile(path, encoding: contents?.encoding ?? .utf8, watcher: server.watcher)
    if let contents { document.fileHolds(contents.text) }
  }

  func startWatching() { file.startWatching { [weak self] in self?.changed() } }

  func close() {
    finishSaving()
    file.close()
  }

  /// Merges any change on disk that is not yet seen, with the long work off the loop. A missing file leaves the text as
  /// it is. `next` follows, unless the document has closed by then.
  func refresh(then next: @escaping () throws -> Reply) -> Reply { readAndMerge(for: .request, then: next) }

  /// The same, at once.
  func refreshReportingFaults() { reportingFaults { try runInPlace(readAndMerge(for: .request)) } }

  /// An editor wrote `text` to the file, and a formatter may have rewritten that since.
  func editorSaved(_ text: Rope) throws {
    let check = beginCheck(for: .request)
    if let found = try? check.perform().get(), document.saved?.text.equals(found.text) != true {
      document.fileHolds(text)
    }
    try runInPlace(merge(check) { .now(.null) })
  }

  /// Begins a save, right after a refresh. Perform it, on any thread, and then call `finishSaving`.
  func beginSaving() -> FileWrite { file.beginSaving(document.text, revision: document.revision) }

  /// Waits for the save that is under way, if any.
  func finishSaving() {
    guard let write = file.finishSaving() else { return }
    document.fileHolds(written: Snapshot(text: write.text, revision: write.revision))
  }

  private func changed() {
    server.workspace.move(document, to: Location(resolving: FileURI.uri(forPath: file.path)))
    runOnScheduler { readAndMerge(for: .change) }
  }

  private func beginCheck(for reason: FileCheck.Reason) -> FileCheck {
    finishSaving()
    // A client may put a NUL in a text. The file that it is saved to has not turned binary then.
    let holdsNUL = TextFile.looksBinary(document.text) || document.saved.map { TextFile.looksBinary($0.text) } == true
    return file.beginCheck(for: reason, allowingNUL: holdsNUL)
  }

  private func readAndMerge(for reason: FileCheck.Reason, then next: @escaping () throws -> Reply = { .now(.null) })
    -> Reply
  {
    let check = beginCheck(for: reason)
    return .after(cost: document.text.count, check.perform) { [self] _ in try merge(check, then: next) }
  }

  /// Brings what a check has read into the document. What is outdated is done again on the loop, where nothing can
  /// outdate it a second time.
  private func merge(_ check: FileCheck, then next: @escaping () throws -> Reply) throws -> Reply {
    switch file.endStep(of: check) {
    case .take: break
    case .drop: return .now(.null)
    case .checkAgain: return try merge(beginCheck(for: .request), then: next)
    case .fail: throw RPCError.unknownDocument(document.location.uri)
    }
    guard let replacement = try file.takeText(of: check).flatMap(document.fileChanged) else { return try next() }
    file.beginMerging(check)
    return .after(cost: replacement.cost, replacement.prepared) { [self] prepared in
      switch file.endStep(of: check) {
      case .take: server.publish(try document.commitFile(prepared))
      case .drop: return .now(.null)
      case .checkAgain: try runInPlace(readAndMerge(for: .request))
      case .fail: throw RPCError.unknownDocument(document.location.uri)
      }
      return try next()
    }
  }

  private func runInPlace(_ steps: Reply) throws {
    if case .later(let job) = steps { try runInPlace(job.finish(job.work())) }
  }

  private func runOnScheduler(_ steps: () throws -> Reply) {
    reportingFaults {
      guard case .later(let job) = try steps() else { return }
      server.scheduler.run(cost: job.cost ?? .max, job.work) { value in self.runOnScheduler { try job.finish(value) } }
    }
  }

  private func reportingFaults(_ body: () throws -> Void) {
    do { try body() } catch {
      let message = "a change on disk was left alone: \(error.asRPCError.message)"
      for buffer in document.buffers { server.connection(of: buffer)?.logError(message) }
    }
  }
}
