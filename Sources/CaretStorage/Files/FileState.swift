/// What is going on with an open document's file. Its rules are pure: `TrackedFile` does what they say.
///
///     work     idle → reading → merging   a check: both steps may run off the loop
///              idle → saving
///     writer   none ⇄ writing ⇄ growing
///
/// One check or save counts at a time. A newer one takes the place of a check, whose late result is then not taken.
/// Nothing takes the place of a save.
package struct FileState: Equatable {
  /// What caretd is doing with it.
  package enum Work: Equatable {
    case idle
    case reading(FileCheck)
    /// What the check read is being compared with the document.
    case merging(FileCheck)
    case saving(FileWrite)
    case closed
  }

  /// What the watcher has seen others do. The events of caretd's own save look the same.
  package enum Writer {
    case none, writing
    /// It has been at work for long, and has only added to the end, as to a log.
    case growing
  }

  package private(set) var work = Work.idle
  package private(set) var writer = Writer.none

  package init() {}

  package enum Event {
    case writerStarted
    case writerWentOn(onlyAdds: Bool)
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

  package var isBeingWritten: Bool { writer != .none }

  package func after(_ event: Event) -> FileState {
    var next = self
    switch (work, event) {
    case (.closed, _), (_, .closed): (next.work, next.writer) = (.closed, .none)
    // What it reads may be half of something, and the writer's end brings another check.
    case (.reading(let check), .writerStarted) where check.reason == .change:
      (next.work, next.writer) = (.idle, .writing)
    case (_, .writerStarted): next.writer = .writing
    case (_, .writerWentOn(let onlyAdds)): next.writer = writer == .none ? .none : onlyAdds ? .growing : .writing
    case (_, .writerFinished): next.writer = .none
    case (.saving, .saveEnded): next.work = .idle
    case (.saving, _), (_, .saveEnded): break
    case (_, .saveBegan(let write)): next.work = .saving(write)
    case (_, .readingBegan(let check)): next.work = .reading(check)
    case (_, .mergingBegan(let check)): next.work = .merging(check)
    case (_, .checkEnded(let check)): if check == currentCheck { next.work = .idle }
    }
    return next
  }

  package func verdict(on check: FileCheck) -> Verdict {
    if check == currentCheck { return .take }
    if check.reason != .request { return .drop }
    return work == .closed ? .fail : .checkAgain
  }

  var currentCheck: FileCheck? {
    switch work {
    case .reading(let check), .merging(let check): check
    case .idle, .saving, .closed: nil
    }
  }
}
