import CaretRPC
import CaretRebase
import CaretStorage
import CaretWorkspace

/// The opening of a document that is open already.
///
///     the file is read ──▶ the opener's text is merged in ──▶ the opener is sent what it lacks
extension Opening {
  /// What the opener's text is to the document.
  private enum Finding: Sendable {
    case same
    /// With no base to merge from, it is one conflict.
    case unrelated
    case merged(Replacement.Prepared)
  }

  /// - Parameter again: for a document that its last client closes before this one is in.
  func join(_ document: Document, orElse again: @escaping () throws -> Reply, answer: @escaping (Buffer) -> JSON) throws
    -> Reply
  {
    admitToJournal(document)
    existing.map(server.offers.settle)
    // The watcher must hear the end of a write that is passed over.
    if watches, let path = FileURI.path(of: uri) { server.files[document]?.startWatching(through: path) }
    if text != nil { existing?.beginReopening() }
    return try .attempt {
      try nameCharset(of: document) {
        guard let text else {
          guard document.isOpen else { throw RPCError.unknownDocument(uri) }
          return .now(answer(enter(document)))
        }
        return try server.catchUp(withFileOf: document) { merge(text, into: document, answer: answer) }
      }
    } then: { result in
      guard case .failure(let error) = result else { return .now(try result.get()) }
      guard document.isOpen else { return try again() }
      if text != nil { server.publish(existing?.abandonReopening() ?? []) }
      throw error
    }
  }

  private func nameCharset(of document: Document, then next: @escaping () throws -> Reply) throws -> Reply {
    guard let charset, let file = server.files[document] else { return try next() }
    return try file.name(charset, isShared: document.buffers.contains { $0 !== existing }, then: next)
  }

  private func merge(_ text: ArraySlice<UInt8>, into document: Document, answer: @escaping (Buffer) -> JSON) -> Reply {
    let cost = document.text.count + text.count + (baseText?.count ?? 0)
    return server.study(document, cost: cost) { [baseText, lineEnding] document -> (own: Rope, finding: Finding) in
      let adopted = { try converted($0, to: lineEnding == nil ? nil : document.lineEnding, madeFrom: document.text) }
      let own = try adopted(text)
      let named = try baseText.map(adopted)
      if document.text.equals(own) { return (document.text, .same) }
      let base = named.map { document.text.equals($0) ? document.snapshot : Snapshot(text: Rope($0)) } ?? document.saved
      guard let base else { return (Rope(own), .unrelated) }
      let prepared = document.replacement(with: own, from: base).prepared(makingHunks: false)
      return (prepared.incoming, .merged(prepared))
    } then: { own, finding in
      guard document.isOpen else { throw RPCError.unknownDocument(uri) }
      guard case .merged(let prepared) = finding else {
        let isUnrelated = if case .unrelated = finding { true } else { false }
        return enter(document, with: own, answer: answer) { buffer in
          isUnrelated ? buffer.document.report(buffer.document.conflicts(with: own.bytes[...]), cause: .opening) : []
        }
      }
      let author = existing?.author ?? Author(call.connection.client)
      return server.change(document, cost: document.cost(ofCommitting: prepared)) {
        let (conflicts, events) = try $0.commit(prepared, by: author, cause: .opening)
        return (conflicts, events)
      } then: { (conflicts: [Merge.Conflict]) in
        guard document.isOpen else { throw RPCError.unknownDocument(uri) }
        // The conflicts lie in this revision. In a later one they are still hunks.
        return enter(document, with: own, answer: answer) { [revision = document.revision] buffer in
          buffer.document.revision == revision ? buffer.report(conflicts) : []
        }
      }
    }
  }

  /// Starts the client's buffer from its `own` text. `report` adds what else it must hear.
  private func enter(
    _ document: Document, with own: Rope, answer: @escaping (Buffer) -> JSON,
    report: @escaping @Sendable (Buffer) -> [Event]
  ) -> Reply {
    let buffer = buffer(of: document)
    buffer.beginReopening()
    let cost = own.isIdentical(to: document.text) ? 0 : own.count + document.text.count
    return server.update(buffer, cost: cost) { [version, lineEnding] buffer in
      buffer.open(text: own, version: version, lineEnding: lineEnding) + report(buffer)
    } then: {
      .now(answer(buffer))
    }
  }
}
