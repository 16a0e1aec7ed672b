import CaretStorage
import CaretSystem
import CaretWorkspace

/// A file's mode may make it secret. Where only a thread can say, as for any remote file, the file's changes wait for that
/// look before they go to the journal.
final class HeldRecords {
  /// In milliseconds. After that they are stored all the same, so that typing beside a hung mount survives a crash.
  static let patience = 1000

  private unowned let server: Server
  private var held: [DocumentID: (document: Document, records: [JournalRecord])] = [:]
  private var unconfirmed = Set<DocumentID>()

  init(server: Server) { self.server = server }

  var isEmpty: Bool { held.isEmpty }

  /// False if the record need not wait. `path` is given with a change.
  func hold(_ record: JournalRecord, of document: Document, at path: FilePath?) -> Bool {
    if held[document.id] != nil {
      held[document.id]?.records.append(record)
      return true
    }
    guard let path, FileSystem.isRemote(path) else { return false }
    begin(with: [record], of: document, at: path)
    return true
  }

  /// Holds the document's next records until a thread has looked at its file.
  func begin(with records: [JournalRecord] = [], of document: Document, at path: FilePath) {
    guard held[document.id] == nil else { return }
    held[document.id] = (document, records)
    look(at: path, for: document)
  }

  /// For a daemon that is ending.
  func releaseAll() { for (document, records) in held.values { release(records.count, of: document, isSecret: false) } }

  private func look(at path: FilePath, for document: Document) {
    guard let count = held[document.id]?.records.count else { return }
    var isLate = false
    let timer = server.scheduler.after(milliseconds: Self.patience) { [unowned self] in
      isLate = true
      unconfirmed.insert(document.id)
      release(.max, of: document, isSecret: false)
    }
    server.lookout.look(at: path, isPolling: true) { [unowned self] in
      timer.cancel()
      let isSecret = server.lookout.secrecy(of: path) == .mode
      if unconfirmed.remove(document.id) != nil && isSecret { server.journaling.link.store(.forgotten, of: document) }
      if !isLate { release(isSecret ? .max : count, of: document, isSecret: isSecret) }
      // Nothing may follow records that were dropped, even if the mode has changed again since the look.
      if isSecret && document.isOpen { server.journaling.admit(document, as: document.location.uri) }
      server.journaling.noticeMode(of: document, evenIfJustDone: true)
      if !isLate { look(at: path, for: document) }
    }
  }

  private func release(_ count: Int, of document: Document, isSecret: Bool) {
    guard let records = held[document.id]?.records else { return }
    held[document.id] = count < records.count ? (document, Array(records[count...])) : nil
    for record in records.prefix(count) {
      let isEnd = if case .closed = record { true } else { false }
      if isEnd || !isSecret { server.journaling.link.store(record, of: document) }
    }
  }
}
