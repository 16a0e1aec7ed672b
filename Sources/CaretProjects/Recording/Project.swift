import CaretStorage
import CaretSystem

/// A project's own thread. It takes the file events, and does the jobs that it is given in their order.
package final class Project: Sendable {
  private typealias Job = @Sendable (ProjectRecorder) -> Void

  package let root: FilePath
  /// A nil ends the thread.
  private let jobs = Locked<[Job?]>([])
  private let waking: (reading: Descriptor, writing: Descriptor)

  /// - Parameter settings: asked before each look, so that new patterns count at once.
  package init(at root: FilePath, journal: Journal, settings: @escaping @Sendable () throws -> JournalSettings) throws {
    self.root = root
    waking = try Descriptor.makeWakingPipe()
    guard Threads.start({ [self] in run(ProjectRecorder(at: root, journal: journal, settings: settings)) }) else {
      throw SystemError(message: "cannot start a thread")
    }
  }

  deinit {
    waking.reading.close()
    waking.writing.close()
  }

  /// It never waits.
  @discardableResult package func submit<Value: Sendable>(_ work: @escaping @Sendable (ProjectRecorder) throws -> Value)
    -> Promise<Result<Value, any Error>>
  {
    let promise = Promise<Result<Value, any Error>>()
    enqueue { recorder in promise.keep(with: Result { try work(recorder) }) }
    return promise
  }

  /// After the jobs so far. It must get no more.
  package func stop() { enqueue(nil) }

  private func enqueue(_ job: Job?) {
    let isFirst = jobs.withLock {
      $0.append(job)
      return $0.count == 1
    }
    if isFirst { try? waking.writing.writeAll([0]) }
  }

  private func run(_ recorder: ProjectRecorder) {
    var list = WaitList()
    while true {
      list.removeAll()
      list.add(waking.reading, reading: true)
      list.add(recorder.watches.descriptor, reading: true)
      try? list.wait(milliseconds: recorder.timeout)
      waking.reading.drain()
      for job in jobs.withLock({ exchange(&$0, with: []) }) {
        guard let job else { return }
        job(recorder)
      }
      recorder.lookIfDue()
    }
  }
}
