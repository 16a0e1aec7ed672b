import CaretRPC
import CaretSystem
import CaretWorkspace

/// Tells the clients that ask for it which hunks their documents have, and stock clients of the lasting ones.
final class HunkNotices: Listener {
  /// Milliseconds after the last change of text at which the list is sent again, with its ranges as they are then.
  static let restTime = 200

  /// What one client was last told.
  private struct Told {
    var generation: Int
    var kinds: [Int: Hunk.Kind]
  }

  private unowned let server: Server
  /// By buffer; none while its client knows of no hunk.
  private var told: [ObjectIdentifier: Told] = [:]
  /// The buffers of stock clients that show some as diagnostics.
  private var diagnosed: Set<ObjectIdentifier> = []
  private var timers: [DocumentID: Scheduler.Timer] = [:]

  init(server: Server) { self.server = server }

  func hear(_ events: [Event]) {
    for event in events {
      switch event {
      case .committed(let document, _, _):
        tellOfNewList(in: document)
        repeatAtRest(document)
      case .reviewed(let document): tellOfNewList(in: document)
      case .opened(let buffer): tell(buffer)
      case .edits(let buffer, _, _), .piece(let buffer, _, _), .reported(let buffer): repeatAtRest(buffer.document)
      case .closed(let buffer):
        told[ObjectIdentifier(buffer)] = nil
        if diagnosed.remove(ObjectIdentifier(buffer)) != nil {
          server.notify(buffer, .publishDiagnostics, ["diagnostics": []])
        }
      case .documentClosed(let document): timers.removeValue(forKey: document.id)?.cancel()
      default: break
      }
    }
  }

  private func tellOfNewList(in document: Document) {
    for buffer in document.buffers where told[ObjectIdentifier(buffer)]?.generation != document.review.generation {
      tell(buffer)
    }
  }

  private func repeatAtRest(_ document: Document) {
    guard !document.review.hunks.isEmpty || !diagnosed.isEmpty else { return }
    timers.removeValue(forKey: document.id)?.cancel()
    guard document.buffers.contains(where: { wantsLists($0) || $0.client.takesOffers }) else { return }
    timers[document.id] = server.scheduler.after(milliseconds: Self.restTime) { [unowned self] in
      timers[document.id] = nil
      document.buffers.forEach(tell)
    }
  }

  private func wantsLists(_ buffer: Buffer) -> Bool { server.connection(of: buffer)?.options.wantsHunks == true }

  private func tell(_ buffer: Buffer) {
    let document = buffer.document
    let hunks = document.review.hunks
    if buffer.client.takesOffers && buffer.seesPresentText { diagnose(buffer) }
    let known = told[ObjectIdentifier(buffer)]?.kinds
    guard known != nil || !hunks.isEmpty, buffer.client.takesOffers || wantsLists(buffer) else { return }
    let kinds = Dictionary(uniqueKeysWithValues: hunks.map { ($0.id, $0.kind) })
    told[ObjectIdentifier(buffer)] = hunks.isEmpty ? nil : Told(generation: document.review.generation, kinds: kinds)
    let isNew = { (hunk: Hunk) in known?[hunk.id] != hunk.kind }
    guard !buffer.client.takesOffers else { return warn(buffer, of: hunks.filter { $0.kind == .undone && isNew($0) }) }
    let list = hunks.map { JSON($0, in: document.text, buffer.holding).adding(["isNew": .bool(isNew($0))]) }
    let notice = hunks.first { $0.kind.isLasting && isNew($0) }.flatMap(buffer.notice)
    server.notify(
      buffer, .didChangeHunks,
      [
        "revision": .int(document.revision), "hunks": .array(list),
        "conflicts": .int(hunks.count { $0.kind == .conflict }),
        "notice": notice.map(JSON.string) ?? .null, "warning": buffer.conflictWarning.map(JSON.string) ?? .null,
      ])
  }

  private func diagnose(_ buffer: Buffer) {
    let hadAny = diagnosed.remove(ObjectIdentifier(buffer)) != nil
    let hasAny = !buffer.client.appliesNothing && buffer.document.review.hunks.contains(where: \.kind.isLasting)
    if hasAny { diagnosed.insert(ObjectIdentifier(buffer)) }
    if hadAny || hasAny { server.publishDiagnostics(to: buffer) }
  }

  private func warn(_ buffer: Buffer, of undone: [Hunk]) {
    guard let first = undone.first else { return }
    let text = buffer.document.text
    let line = text.line(at: first.range(in: text).lowerBound) + 1
    let message = "another program took back typing that you had saved in \(buffer.uri), on line \(line)"
    server.connection(of: buffer)?.notify(.showMessage, ["type": 2, "message": .string(message)])
  }
}
