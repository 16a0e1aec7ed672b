import CaretRPC
import CaretText
import CaretWorkspace

/// Keeps LSP clients that have no extension up to date, by `workspace/applyEdit`.
extension Server {
  /// Milliseconds after a client's answer within which it has reported all that the edit did. Neovim takes 150.
  static let settleTime = 400
  /// A client that has neither reported nor refused an edit for this long did not apply it.
  static let silenceLimit = 5000

  func offerEdit(to member: Member) {
    guard let connection = connection(of: member), let edits = member.launchEdit() else { return }
    settling.removeValue(forKey: ObjectIdentifier(member))?.cancel()
    let isNeovim = connection.client.name == "Neovim"
    let before = member.sync.seen
    // Neovim does not check version 0, and its next version is above 1.
    let document: JSON = [
      "uri": .string(member.uri), "version": .int(isNeovim ? max(1, member.sync.version) : member.sync.version),
    ]
    let list = JSON.edits(
      isNeovim ? edits.keptOffLastLine(of: before, member.lineEnding ?? .lf) : edits, in: before, member.encoding)
    let flight = member.flightNumber
    connection.request(
      .applyEdit, ["label": "caretd", "edit": ["documentChanges": [["textDocument": document, "edits": list]]]]
    ) {
      [weak self, weak member] answer in
      guard let self, let member, member.hasEditInFlight, member.flightNumber == flight else { return }
      if (try? answer.get())?["applied"] == true {
        awaitReport(of: member, answeredAt: scheduler.now)
      } else {
        settleEdit(of: member)
      }
    }
  }

  /// Decides what became of the edit in flight, if there is one. The next is offered once the client has reported.
  func settleEdit(of member: Member) {
    settling.removeValue(forKey: ObjectIdentifier(member))?.cancel()
    do { try member.settleEdit() } catch { connection(of: member)?.logError(error.asRPCError.message) }
    spelling(of: member.document)?.refreshSoon()
  }

  private func awaitReport(of member: Member, answeredAt: Int) {
    settling[ObjectIdentifier(member)] = scheduler.after(milliseconds: Self.settleTime) { [unowned self] in
      guard member.hasEditInFlight, !member.isHoldingReport, scheduler.now - answeredAt < Self.silenceLimit else {
        return settleEdit(of: member)
      }
      awaitReport(of: member, answeredAt: answeredAt)
    }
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
