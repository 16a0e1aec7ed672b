import CaretText
import Testing

@testable import CaretStorage

@Suite struct FileStateTests {
  let change = FileCheck(of: "/a", for: .change)
  let request = FileCheck(of: "/a", for: .request)
  let write = FileWrite(Rope("text"), revision: 1, to: "/a", in: .utf8)

  private func state(after events: FileState.Event...) -> FileState { events.reduce(FileState()) { $0.after($1) } }

  @Test func aChangeIsAwaitedReadAndMerged() {
    var state = state(after: .writerStarted)
    #expect(state.parts == (.idle, true))
    state = state.after(.writerFinished).after(.readingBegan(change))
    #expect(state.parts == (.reading(change), false) && state.verdict(on: change) == .take)
    state = state.after(.checkEnded(change)).after(.mergingBegan(change))
    #expect(state.parts == (.merging(change), false) && state.verdict(on: change) == .take)
    #expect(state.after(.checkEnded(change)).parts == (.idle, false))
  }

  @Test func aWriterSpoilsAReadingButNotTheMergingOfAWholeOne() {
    let reading = state(after: .readingBegan(change), .writerStarted)
    #expect(reading.parts == (.idle, true) && reading.verdict(on: change) == .drop)
    let merging = state(after: .mergingBegan(change), .writerStarted)
    #expect(merging.verdict(on: change) == .take)
    #expect(merging.after(.checkEnded(change)).parts == (.idle, true))
  }

  @Test func aRequestDoesNotWaitForAWriter() {
    #expect(state(after: .writerStarted, .readingBegan(request)).parts == (.reading(request), true))
    #expect(state(after: .readingBegan(request), .writerStarted).verdict(on: request) == .take)
  }

  @Test func aNewerCheckOutdatesAnOlderOneForGood() {
    let newer = FileCheck(of: "/a", for: .request)
    for (older, verdict) in [(change, FileState.Verdict.drop), (request, .checkAgain)] {
      let state = state(after: .mergingBegan(older), .readingBegan(newer))
      #expect(state.verdict(on: older) == verdict)
      #expect(state.after(.checkEnded(older)).verdict(on: newer) == .take)
      #expect(state.after(.checkEnded(newer)).verdict(on: older) == verdict)
    }
  }

  @Test func aSaveOutdatesACheckAndEndsOnlyByItself() {
    let saving = state(after: .readingBegan(request), .saveBegan(write))
    #expect(saving.verdict(on: request) == .checkAgain)
    for event: FileState.Event in [.checkEnded(request), .readingBegan(change), .mergingBegan(change), .writerFinished]
    {
      #expect(saving.after(event).parts == (.saving(write), false))
    }
    #expect(saving.after(.saveEnded).parts == (.idle, false))
    #expect(saving.after(.writerStarted).after(.saveEnded).parts == (.idle, true))
    #expect(state(after: .readingBegan(request), .saveEnded).verdict(on: request) == .take)
  }

  @Test func aWriterIsGrowingOnlyUntilItFinishes() {
    let growing = state(after: .writerStarted, .writerWentOn(onlyAdds: true))
    #expect(growing.writer == .growing && growing.after(.writerWentOn(onlyAdds: false)).writer == .writing)
    #expect(growing.after(.writerFinished).after(.writerWentOn(onlyAdds: true)).writer == .none)
  }

  @Test func nothingIsTakenAfterClosing() {
    let closed = state(after: .readingBegan(request), .closed, .writerStarted, .readingBegan(change), .saveBegan(write))
    #expect(closed.parts == (.closed, false))
    #expect(closed.verdict(on: request) == .fail && closed.verdict(on: change) == .drop)
  }
}

extension FileState {
  fileprivate var parts: (Work, isBeingWritten: Bool) { (work, isBeingWritten) }
}
