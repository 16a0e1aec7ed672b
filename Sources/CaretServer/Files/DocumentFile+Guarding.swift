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
  /// The file is read on the loop, so no larger one is guarded.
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
      do { _ = try endGuarding(for: buffer, holding: nil) } catch { report(error) }
      checkUnasked(for: .change)
    }
    guarding = Guarding(buffer: buffer, revision: document.revision, timer: timer)
    file.place.onClose { [weak self] in self?.takeReading() }
  }

  /// Merges what the editor wrote over. What came after its write is left for the next check.
  ///
  /// - Parameter text: the editor's present text, if that is known.
  func endGuarding(for buffer: Buffer, holding text: Rope?) throws -> Guarding.Outcome {
    guard guarding?.buffer === buffer else { return .unwritten }
    server.watcher.readEvents()
    takeReading()
    guard let ended = guarding.take() else { return .unwritten }
    ended.timer.cancel()
    file.place.onClose(nil)
    let asEditors = ended.readings.map { reading -> Snapshot? in
      let snapshot = document.base(buffer.adopting(reading))
      return snapshot.revision ?? -1 >= ended.revision || snapshot.text == text ? snapshot : nil
    }
    guard let index = asEditors.lastIndex(where: { $0 != nil }), let written = asEditors[index] else {
      return .unwritten
    }
    let revision = document.revision
    if let other = asEditors[..<index].lastIndex(where: { $0 == nil }), ended.readings[other] != flattened,
      case let writes = announced.pending,
      case (let change?, let writer) = document.fileChanged(to: ended.readings[other], announced: writes.map(\.content))
    {
      let (write, before) = (writer.map { writes[$0] }, document.saved?.text)
      let (conflicts, events) = try document.commit(change.prepared(), by: write?.author)
      server.publish(events)
      write?.land(from: before, in: document, conflicts: conflicts)
    }
    document.fileHolds(written: written)
    flattened = written.text.isFlattened(in: ended.readings[index]) ? ended.readings[index] : nil
    return flattened != nil || document.revision != revision ? .needsSaving : .written
  }

  private func takeReading() {
    guard let size = Disk.Stamp(file.place.path)?.size, size <= 2 * Guarding.sizeLimit,
      let earlier = guarding?.readings,
      let text = file.glance(saved: document.saved?.text ?? Rope(), live: document.text), text != earlier.last
    else { return }
    guarding?.readings = earlier.suffix(Guarding.readingLimit) + [text]
  }
}

extension Rope {
  /// Whether `written`, which has this text's lines, ends a few of them otherwise. To change most is to convert it.
  fileprivate func isFlattened(in written: ArraySlice<UInt8>) -> Bool {
    !equals(written) && 2 * abs(written.count - count) < lineCount
  }
}
