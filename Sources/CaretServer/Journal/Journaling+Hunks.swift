import CaretStorage
import CaretWorkspace

/// Keeps hunks beyond the end of their document, and of the daemon. Nothing is kept of a file that is not recorded.
extension Journaling {
  /// Takes the place of all that the file had; an empty list removes them. It may be called on `documentClosed` too.
  ///
  /// Each call stores the whole text, so call when the list changes and on saving or closing, not for every key.
  func store(_ parts: [KeptHunks], of document: Document) {
    if path(of: document) != nil { link.add(.hunks { StoredHunks(KeptHunks(joining: parts)) }, of: document) }
  }

  /// Gives `finish` what was last stored for the file of a document that has been opened. Their text may differ from
  /// the document's. A journal that cannot be read has none.
  func loadHunks(of document: Document, then finish: @escaping (StoredHunks?) throws -> Reply) throws -> Reply {
    guard let path = path(of: document), let journal = link.journal else { return try finish(nil) }
    return .after(cost: nil, { (try? journal.read { try $0.hunks(of: path) }) ?? nil }, then: finish)
  }
}
