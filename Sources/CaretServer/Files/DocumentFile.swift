import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// Ties an open document to its file, and merges what others write there.
///
/// Every change on disk takes the same steps, in `merge`. Its callers differ only in who runs them: a handler's
/// dispatcher, the scheduler, or the caller itself.
final class DocumentFile {
  let document: Document
  let file: TrackedFile
  unowned let server: Server
  /// The file as the clients were last told of it.
  var form: FileForm
  /// The serials of the buffers that know that their link leads elsewhere now.
  var strays: Set<Int> = []
  /// Whether the writer that is at work has only been adding to the end.
  private(set) var isGrowing = false
  /// Set while an editor writes the file itself.
  var guarding: Guarding?
  /// What an editor has written for the saved text, if that has lost its mixed line ends.
  var flattened: ArraySlice<UInt8>?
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
    file = TrackedFile(path.canonical, named: named, found: contents?.encoding, watcher: server.watcher)
    form = FileForm(encoding: file.encoding, lineEnding: contents?.text.usualLineEnding)
    if let contents { document.fileHolds(contents.text) }
  }

  /// `path` is the way that one client came to the file.
  func startWatching(through path: FilePath) { file.place.watch(through: path) { [weak self] in self?.hear($0) } }

  func close() {
    finishSaving()
    guarding?.timer.cancel()
    file.close()
  }

  /// Merges any change on disk that is not yet seen, at once, unless its writer is still at work.
  func refreshReportingFaults() {
    reportingFaults { try mergeIfWhole(beginCheck(for: .request)) { _ in .now(.null) }.runInPlace() }
  }

  /// The same, for a caller that comes with every key.
  func refreshIfChanged() {
    let stamp = Disk.Stamp(file.place.path)
    if exchange(&lastStamp, with: stamp) != stamp { refreshReportingFaults() }
  }

  /// An editor wrote `text` to the file, and a formatter may have rewritten that since.
  func editorSaved(_ text: Rope) throws {
    followLinks()
    let check = beginCheck(for: .request)
    if let found = try? check.perform().get(), document.saved?.text.equals(found.text) != true {
      document.fileHolds(text)
    }
    try mergeIfWhole(check) { _ in .now(.null) }.runInPlace()
  }

  /// Waits for the save that is under way, if any.
  func finishSaving() {
    let commit = afterWriting.take()
    guard let write = file.finishSaving() else { return }
    flattened = nil
    if let commit {
      commit()
    } else {
      document.fileHolds(written: Snapshot(text: write.text, revision: write.revision))
    }
    announceForm()
  }

  func beginCheck(for reason: FileCheck.Reason) -> FileCheck {
    finishSaving()
    return file.beginCheck(for: reason, saved: document.saved?.text ?? Rope(), live: document.text)
  }

  /// Brings what a check has read into the document. What is outdated is done again on the loop, where nothing can
  /// outdate it a second time. A missing file leaves the text as it is.
  ///
  /// `next` follows, with the check that counted, unless the document has closed by then.
  func merge(_ check: FileCheck, then next: @escaping (FileCheck) throws -> Reply) throws -> Reply {
    switch file.endStep(of: check) {
    case .take: break
    case .drop: return .now(.null)
    case .checkAgain: return try mergeIfWhole(beginCheck(for: .request), then: next)
    case .fail: throw RPCError.unknownDocument(document.location.uri)
    }
    guard guarding == nil else {
      check.passOver()
      return try next(check)
    }
    if check.reason == .growth {
      isGrowing = onlyAdds(check)
      guard isGrowing else { return .now(.null) }
    }
    let found = try takeText(of: check)
    if found != flattened { flattened = nil }
    let writer = found.flatMap { announced.write(giving: $0, in: document) }
    let base = writer?.base(in: document)
    guard flattened == nil, let change = found.flatMap({ document.fileChanged(to: $0, from: base) }) else {
      announceForm()
      return try next(check)
    }
    file.beginMerging(check)
    return .after(cost: change.cost, change.prepared) { [self] prepared in
      switch file.endStep(of: check) {
      case .take:
        server.publish(try writer?.commit(prepared, to: document) ?? document.commitFile(prepared))
        announceForm()
        return try next(check)
      case .drop: return .now(.null)
      case .checkAgain:
        let again = beginCheck(for: .request)
        try mergeIfWhole(again) { _ in .now(.null) }.runInPlace()
        return try next(again)
      case .fail: throw RPCError.unknownDocument(document.location.uri)
      }
    }
  }

  /// As `merge`, but what may be half of a rewrite is left for the watcher to report when it is done.
  func mergeIfWhole(_ check: FileCheck, then next: @escaping (FileCheck) throws -> Reply) throws -> Reply {
    guard check.isTorn || file.hasWriter(evenIfQuiet: false), !onlyAdds(check) else {
      return try merge(check, then: next)
    }
    guard file.endStep(of: check) != .fail else { throw RPCError.unknownDocument(document.location.uri) }
    check.passOver()
    file.place.expectWriter()
    return try next(check)
  }

  private func hear(_ report: FilePlace.Report) {
    switch report {
    case .file(let news):
      file.hear(news)
      if news == .writerFinished {
        isGrowing = false
        followLinks()
        runOnScheduler { [self] in readAndMerge(for: .change) }
      } else if news == .writerGoesOn && (file.state == .idle || file.state == .beingWritten) {
        runOnScheduler { [self] in readAndMerge(for: .growth) }
      }
    case .linkChanged: if followLinks() { runOnScheduler { [self] in readAndMerge(for: .change) } }
    case .renamed(let path): server.publish([.fileRenamed(document, to: Location(FileURI.uri(forPath: path)))])
    }
  }

  private func readAndMerge(for reason: FileCheck.Reason) -> Reply {
    let check = beginCheck(for: reason)
    let takesHalf = reason == .growth || file.place.wasQuiet
    return .after(cost: document.text.count, check.perform) { [self] _ in
      try (takesHalf ? merge : mergeIfWhole)(check) { _ in .now(.null) }
    }
  }

  private func takeText(of check: FileCheck) throws(FileError) -> ArraySlice<UInt8>? {
    do { return try file.takeText(of: check) } catch {
      announceForm(fault: error.description)
      throw error
    }
  }

  /// A reading that ends inside a character has another encoding, or none.
  private func onlyAdds(_ check: FileCheck) -> Bool {
    guard let found = try? check.perform().get(), let saved = document.saved?.text else { return false }
    return found.encoding == file.encoding && saved.equals(found.text.prefix(saved.count))
  }

  private func runOnScheduler(_ steps: @escaping () throws -> Reply) {
    server.runChore(about: document, steps) { [self] error in reportingFaults { throw error } }
  }

  func reportingFaults(_ body: () throws -> Void) {
    do { try body() } catch {
      let message = "a change on disk was left alone: \(error.asRPCError.message)"
      for buffer in document.buffers { server.connection(of: buffer)?.logError(message) }
    }
  }
}
