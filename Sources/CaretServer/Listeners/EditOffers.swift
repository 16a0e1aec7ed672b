import CaretRPC
import CaretRebase
import CaretSystem
import CaretWorkspace

/// Speaks to LSP clients that have no extension: asks them to apply edits, and waits to learn what became of each.
final class EditOffers: Listener {
  /// Milliseconds after a client's answer within which it has reported all that the edit did. Neovim takes 150.
  static let settleTime = 400
  /// A client that has neither reported nor refused an edit for this long did not apply it.
  static let silenceLimit = 5000

  /// An edit that was refused is offered again after this long, up to `mostRepeats` times in a row.
  static let repeatPause = 1000
  static let mostRepeats = 2

  private unowned let server: Server
  /// By buffer: the wait for its client's report.
  private var waits: [ObjectIdentifier: Scheduler.Timer] = [:]
  /// By buffer: how often it was offered the same again.
  private var repeats: [ObjectIdentifier: Int] = [:]

  init(server: Server) { self.server = server }

  func hear(_ events: [Event]) {
    for event in events {
      switch event {
      case .offered(let buffer, let edits, let before, let number): offer(edits, of: before, to: buffer, number: number)
      case .conflicts(let buffer, let conflicts) where buffer.client.takesOffers: show(conflicts, to: buffer)
      case .closed(let buffer): repeats[ObjectIdentifier(buffer)] = nil
      default: break
      }
    }
  }

  /// Decides what became of the open offer, if there is one. The next is made once the client has reported.
  func settle(_ buffer: Buffer) { settle(buffer, wasRefused: false) }

  private func settle(_ buffer: Buffer, wasRefused: Bool) {
    stopWaiting(for: buffer)
    do { server.publish(try buffer.settleOffer(wasRefused: wasRefused)) } catch {
      server.connection(of: buffer)?.logError(error.asRPCError.message)
    }
  }

  /// The same when the time is up. It may take two diffs, so it keeps off the loop.
  private func settleUnasked(_ buffer: Buffer) {
    stopWaiting(for: buffer)
    let number = buffer.openOffer
    server.runChore(about: buffer.document) { [self] in
      server.update(buffer, cost: 0) {
        $0.isOpen && $0.openOffer == number ? try $0.settleOffer() : []
      }
    } report: { [self] error in
      server.connection(of: buffer)?.logError(error.asRPCError.message)
    }
  }

  private func offer(_ edits: EditList, of text: Rope, to buffer: Buffer, number: Int) {
    stopWaiting(for: buffer)
    repeats[ObjectIdentifier(buffer)] = nil
    let isNeovim = buffer.client.name == "Neovim"
    // Neovim does not check version 0, and its next version is above 1.
    let document: JSON = [
      "uri": .string(buffer.uri), "version": .int(isNeovim ? max(1, buffer.version) : buffer.version),
    ]
    let list = JSON.edits(
      isNeovim ? edits.keptOffLastLine(of: text, buffer.form.lineEnd ?? .lf) : edits, in: text, buffer.encoding)
    let edit: JSON =
      server.connection(of: buffer)?.options.takesVersionedEdits == true
      ? ["documentChanges": [["textDocument": document, "edits": list]]] : ["changes": .object([(buffer.uri, list)])]
    let params: JSON = ["label": "caretd", "edit": edit]
    server.connection(of: buffer)?.request(.applyEdit, params) { [weak self, weak buffer] answer in
      guard let self, let buffer, buffer.openOffer == number else { return }
      if (try? answer.get())?["applied"] == true {
        awaitReport(of: buffer, answeredAt: server.scheduler.now)
      } else {
        settle(buffer, wasRefused: true)
        repeatLater(to: buffer)
      }
    }
  }

  private func repeatLater(to buffer: Buffer) {
    let key = ObjectIdentifier(buffer)
    let count = repeats[key] ?? 0
    guard buffer.openOffer == nil && count < Self.mostRepeats else { return }
    waits[key] = server.scheduler.after(milliseconds: Self.repeatPause) { [unowned self] in
      server.publish(buffer.repeatOffer())
      repeats[key] = count + 1
    }
  }

  private func awaitReport(of buffer: Buffer, answeredAt: Int) {
    waits[ObjectIdentifier(buffer)] = server.scheduler.after(milliseconds: Self.settleTime) { [unowned self] in
      let isSilent = buffer.openOffer != nil && !buffer.isHoldingReport
      guard isSilent, server.scheduler.now - answeredAt < Self.silenceLimit else { return settleUnasked(buffer) }
      awaitReport(of: buffer, answeredAt: answeredAt)
    }
  }

  private func stopWaiting(for buffer: Buffer) { waits.removeValue(forKey: ObjectIdentifier(buffer))?.cancel() }

  private func show(_ conflicts: [Merge.Conflict], to buffer: Buffer) {
    guard let first = conflicts.first else { return }
    let line = buffer.document.text.line(at: first.range.lowerBound) + 1
    let message =
      "caretd kept \(buffer.document.wasChanged(by: buffer.client) ? "your" : "the present") text where another change disagreed with it: "
      + "\(conflicts.count) in \(buffer.uri), the first on line \(line)"
    server.connection(of: buffer)?.notify(.showMessage, ["type": 2, "message": .string(message)])
  }
}

extension EditList {
  /// Neovim adds a blank line for an insertion past its last line, so whole lines there go in at that line's end.
  fileprivate func keptOffLastLine(of text: Rope, _ ending: LineEnding) -> EditList {
    let lineEnd = ending.bytes
    guard let last, last.range == text.count..<text.count, text.lineCount > 1, text.lineRange(at: text.count).isEmpty,
      case let end = text.lineEnd(text.lineCount - 2), end >= (dropLast().last?.range.upperBound ?? 0)
    else { return self }
    let body = last.text.suffix(lineEnd.count).elementsEqual(lineEnd) ? last.text.dropLast(lineEnd.count) : last.text
    return EditList(dropLast() + [Edit(end..<end, text: lineEnd[...] + body)])
  }
}
