import CaretSystem
import CaretText

/// An open document's file: where it is, its encoding, and its state. It knows nothing of the document.
///
/// The loop owns it. The checks and writes that it hands out may be performed on any thread.
package final class TrackedFile {
  package let path: FilePath
  package private(set) var state = FileState.idle
  private var encoding: FileEncoding
  private let watcher: FileWatcher
  private var watch: FileWatcher.Watch?

  package init(_ path: FilePath, encoding: FileEncoding, watcher: FileWatcher) {
    self.path = path
    self.encoding = encoding
    self.watcher = watcher
  }

  /// Calls `changed` whenever a writer has finished. Does nothing if the file is watched already.
  package func startWatching(changed: @escaping () -> Void) {
    guard watch == nil else { return }
    watch = watcher.watch(path) { [weak self] report in
      switch report {
      case .writerStarted: self?.note(.writerStarted)
      case .writerFinished:
        self?.note(.writerFinished)
        changed()
      }
    }
  }

  /// Finish any save first.
  package func close() {
    watch.map(watcher.stop)
    note(.closed)
  }

  /// Finish any save first.
  package func beginCheck(for reason: FileCheck.Reason, allowingNUL: Bool) -> FileCheck {
    let check = FileCheck(of: path, for: reason, allowingNUL: allowingNUL)
    note(.readingBegan(check))
    return check
  }

  /// Ends a step of a check, and says what to do with its result.
  package func endStep(of check: FileCheck) -> FileState.Verdict {
    // A writer may have started during the reading, without the loop having heard of it yet.
    if check.reason == .change, case .reading = state { watcher.readEvents() }
    defer { note(.checkEnded(check)) }
    return state.verdict(on: check)
  }

  /// The text that a check found; nil if there is no file. Later saves use the encoding that it found.
  package func takeText(of check: FileCheck) throws(FileError) -> ArraySlice<UInt8>? {
    switch check.perform() {
    case .success(let found):
      encoding = found.encoding(after: encoding)
      return found.text
    case .failure(let error):
      guard error.isMissingFile else { throw error }
      return nil
    }
  }

  /// Goes on with a check whose text was just taken.
  package func beginMerging(_ check: FileCheck) { note(.mergingBegan(check)) }

  /// Call it right after a check. Perform the write, and then call `finishSaving`.
  package func beginSaving(_ text: Rope, revision: Int) -> FileWrite {
    let write = FileWrite(text, revision: revision, to: path, in: encoding)
    note(.saveBegan(write))
    return write
  }

  /// Waits for the save that is under way, if any, and gives it if it succeeded. Its fault is for whoever asked for it.
  package func finishSaving() -> FileWrite? {
    guard case .saving(let write, _) = state else { return nil }
    note(.saveEnded)
    return (try? write.perform()) == nil ? nil : write
  }

  private func note(_ event: FileState.Event) { state = state.after(event) }
}
