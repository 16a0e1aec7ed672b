/// What is going on with an open document's file. Its rules are pure: `TrackedFile` does what they say.
///
///     idle ⇄ beingWritten         a writer starts, and finishes
///     either → reading → merging  a check: both steps may run off the loop
///     either → saving
///
/// One check or save counts at a time. A newer one takes the place of a check, whose late result is then not taken.
/// Nothing takes the place of a save.
package enum FileState: Equatable {
  case idle
  /// The watcher has seen a writer start, and not yet finish. The events of caretd's own save look the same.
  case beingWritten
  case reading(FileCheck, isBeingWritten: Bool)
  /// What the check read is being compared with the document.
  case merging(FileCheck, isBeingWritten: Bool)
  case saving(FileWrite, isBeingWritten: Bool)
  case closed

  package enum Event {
    case writerStarted
    case writerFinished
    case readingBegan(FileCheck)
    case mergingBegan(FileCheck)
    case checkEnded(FileCheck)
    case saveBegan(FileWrite)
    case saveEnded
    case closed
  }

  /// What to do with the result of a step of a check.
  package enum Verdict {
    case take
    /// It is outdated, and a later check makes up for it.
    case drop
    /// It is outdated, and somebody waits: check the file again.
    case checkAgain
    /// Somebody waits, but the document has closed.
    case fail
  }

  package var isBeingWritten: Bool {
    switch self {
    case .idle, .closed: false
    case .beingWritten: true
    case .reading(_, let flag), .merging(_, let flag), .saving(_, let flag): flag
    }
  }

  package func after(_ event: Event) -> FileState {
    switch (self, event) {
    case (.closed, _), (_, .closed): .closed
    // What it reads may be half of something, and the writer's end brings another check.
    case (.reading(let check, _), .writerStarted) where check.reason == .change: .beingWritten
    case (_, .writerStarted): with(isBeingWritten: true)
    case (_, .writerFinished): with(isBeingWritten: false)
    case (.saving, .saveEnded): atRest
    case (.saving, _), (_, .saveEnded): self
    case (_, .saveBegan(let write)): .saving(write, isBeingWritten: isBeingWritten)
    case (_, .readingBegan(let check)): .reading(check, isBeingWritten: isBeingWritten)
    case (_, .mergingBegan(let check)): .merging(check, isBeingWritten: isBeingWritten)
    case (_, .checkEnded(let check)): check == currentCheck ? atRest : self
    }
  }

  package func verdict(on check: FileCheck) -> Verdict {
    if check == currentCheck { return .take }
    if check.reason != .request { return .drop }
    return self == .closed ? .fail : .checkAgain
  }

  var currentCheck: FileCheck? {
    switch self {
    case .reading(let check, _), .merging(let check, _): check
    case .idle, .beingWritten, .saving, .closed: nil
    }
  }

  private var atRest: FileState { isBeingWritten ? .beingWritten : .idle }

  private func with(isBeingWritten: Bool) -> FileState {
    switch self {
    case .idle, .beingWritten: isBeingWritten ? .beingWritten : .idle
    case .reading(let check, _): .reading(check, isBeingWritten: isBeingWritten)
    case .merging(let check, _): .merging(check, isBeingWritten: isBeingWritten)
    case .saving(let write, _): .saving(write, isBeingWritten: isBeingWritten)
    case .closed: .closed
    }
  }
}
