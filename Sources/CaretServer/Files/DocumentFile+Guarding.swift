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
  /// In bytes: a shorter local file is read on the loop, sooner than a thread could. Having just been written, it is in memory.
  static let longestOnLoop = 1 << 20
  /// Beyond so many readings, or their bytes, the oldest go. Three always stay.
  static let readingLimit = (count: 16, bytes: 256 << 20)

  let buffer: Buffer
  /// The document's, at the start.
  let revision: Int
  let timer: Scheduler.Timer
  /// Whether the readings are too long for the loop.
  let isLong: Bool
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
    guard guarding == nil else { return }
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
    let isLong = document.text.count > Guarding.longestOnLoop
    guarding = Guarding(buffer: buffer, revision: document.revision, timer: timer, isLong: isLong)
    file.place.onClose { [weak self] in self?.takeReading(then: {}) }
  }

  /// Merges what the editor wrote over. What came after its write is left for the next check.
  ///
  /// - Parameter text: the editor's present text, if that is known.
  func endGuarding(for buffer: Buffer, holding text: Rope?, then next: @escaping (Guarding.Outcome) throws -> Reply)
    throws -> Reply
  {
    guard guarding?.buffer === buffer else { return try next(.unwritten) }
    server.watcher.readEvents()
    return try server.wait(on: file.place.path, takeReading) { [self] _ in try settle(buffer, holding: text, then: next)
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

  /// Readings come in in the order that they were asked for.
  func takeReading(then finish: @escaping () -> Void) {
    guard let isLong = guarding?.isLong else { return finish() }
    let limit = isLong ? Int.max : 16 * Guarding.longestOnLoop
    let (path, writeCount) = (file.place.path, file.place.writeCount)
    let glance = file.glance(saved: document.saved?.text ?? Rope(), live: document.text, atMost: limit)
    server.lookout.run(about: [path], mayWait: isLong || FileSystem.isLeased(path), glance) { [weak self] text in
      defer { finish() }
      guard let text, self?.file.place.writeCount == writeCount, let earlier = self?.guarding?.readings,
        earlier.last?.equals(text) != true
      else { return }
      let room = min(Guarding.readingLimit.count, Guarding.readingLimit.bytes / max(1, text.count))
      self?.guarding?.readings = earlier.suffix(max(2, room)) + [text]
    }
  }
}
