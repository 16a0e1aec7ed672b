import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// The time in which an editor writes the file itself, over whatever is there. The file is read the moment that each
/// writer closes it, and nothing is merged until it is known which of those texts was the editor's.
///
///     file       saved ──▶ a tool's ──▶ the editor's ──────────────▶ both
///     guarding   begins    reads        reads         ends: merges, saves
struct Guarding {
  /// In milliseconds: it ends by itself after this long, since the editor's write may fail.
  static let patience = 3000
  /// A local file is read on the loop, so no larger one is guarded.
  static let sizeLimit = 8 << 20
  static let readingLimit = 16

  let buffer: Buffer
  /// The document's, at the start.
  let revision: Int
  let timer: Scheduler.Timer
  /// Oldest first.
  var readings: [ArraySlice<UInt8>] = []

  enum Outcome {
    /// No write of the editor's was seen.
    case unwritten
    case written
    /// It lacks another program's write, or the line ends that the file had.
    case needsSaving
  }
}

extension DocumentFile {
  /// Call it right after the file was merged.
  func beginGuarding(for buffer: Buffer) {
    guard guarding == nil && document.text.count <= Guarding.sizeLimit else { return }
    let timer = server.scheduler.after(milliseconds: Guarding.patience) { [unowned self] in
      let steps = { [self] in
        try Reply.attempt {
          try endGuarding(for: buffer, holding: nil) { _ in .now(.null) }
        } then: { [self] result in
          checkUnasked(for: .change)
          return .now(try result.get())
        }
      }
      server.runChore(about: document, steps, report: report)
    }
    guarding = Guarding(buffer: buffer, revision: document.revision, timer: timer)
    file.place.onClose { [weak self] in self?.takeReading() }
  }

  /// Merges what the editor wrote over. What came after its write is left for the next check.
  ///
  /// - Parameter text: the editor's present text, if that is known.
  func endGuarding(for buffer: Buffer, holding text: Rope?, then next: @escaping (Guarding.Outcome) throws -> Reply)
    throws -> Reply
  {
    guard guarding?.buffer === buffer else { return try next(.unwritten) }
    server.watcher.readEvents()
    takeReading()
    // The readings of a remote file come in before a look at it does. If it hangs, there are no more to be had.
    return try .attempt {
      try look { .now(.null) }
    } then: { [self] _ in
      try settle(buffer, holding: text, then: next)
    }
  }

  private func settle(_ buffer: Buffer, holding text: Rope?, then next: @escaping (Guarding.Outcome) throws -> Reply)
    throws -> Reply
  {
    guard let guarding, guarding.buffer === buffer else { return try next(.unwritten) }
    let race = SavingRace(
      readings: guarding.readings, firstRevision: guarding.revision, editorsText: text, flattened: flattened,
      announced: announced.pending)
    // It goes on guarding meanwhile, so that no check merges what the file holds now.
    return try .attempt {
      server.change(buffer, cost: race.cost(in: document), { try race.settle(for: $0) }) { [self] result in
        stopGuarding()
        guard let result else { return try next(.unwritten) }
        announced.note(result.landing)
        flattened = result.flattened
        return try next(result.needsSaving ? .needsSaving : .written)
      }
    } then: { [self] result in
      if self.guarding?.timer === guarding.timer { stopGuarding() }
      return .now(try result.get())
    }
  }

  private func stopGuarding() {
    guarding.take()?.timer.cancel()
    file.place.onClose(nil)
  }

  private func takeReading() {
    let glance = file.glance(saved: document.saved?.text ?? Rope(), live: document.text, atMost: 2 * Guarding.sizeLimit)
    server.lookout.run(about: [file.place.path], glance) { [weak self] text in
      guard let text, let earlier = self?.guarding?.readings, earlier.last?.equals(text) != true else { return }
      self?.guarding?.readings = earlier.suffix(Guarding.readingLimit) + [text]
    }
  }
}
