import CaretWorkspace

/// The documents whose stand-ins are being changed on other threads, and who waits for each.
///
/// Anyone may read such a document. To change it is safe too, but makes the thread's work start again.
final class Loans {
  /// After this many stand-ins in a row were overtaken, the work is done in place, where nothing can overtake it.
  private static let mostOvertaken = 3

  private var lent: [DocumentID: Int] = [:]
  private var overtaken: [DocumentID: Int] = [:]
  private var waiting: [DocumentID: ArraySlice<() -> Void>] = [:]

  var isEmpty: Bool { lent.isEmpty && waiting.isEmpty }

  func isLent(_ document: Document) -> Bool { lent[document.id] != nil }

  func lend(_ document: Document) { lent[document.id, default: 0] += 1 }

  func mayLend(_ document: Document) -> Bool { overtaken[document.id] ?? 0 < Self.mostOvertaken }

  func note(_ document: Document, wasOvertaken: Bool) {
    overtaken[document.id] = wasOvertaken ? overtaken[document.id, default: 0] + 1 : nil
  }

  /// Runs `action` now, or once the document is back and all who came earlier have had their turn.
  func whenBack(_ document: Document?, _ action: @escaping () -> Void) {
    guard let id = document?.id, lent[id] != nil else { return action() }
    waiting[id, default: []].append(action)
  }

  /// Ends a loan. The borrower goes on with `next` before those who waited do.
  func takeBack(_ document: Document?, then next: () -> Void) {
    guard let id = document?.id else { return next() }
    lent[id] = lent[id].flatMap { $0 > 1 ? $0 - 1 : nil }
    next()
    while lent[id] == nil, let action = waiting[id]?.popFirst() { action() }
    if waiting[id]?.isEmpty == true { waiting[id] = nil }
  }
}
