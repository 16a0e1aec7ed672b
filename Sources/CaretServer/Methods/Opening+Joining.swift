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
        return try server.catchUp(withFileOf: document) { try merge(text, into: document, answer: answer) }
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

  private func merge(_ text: ArraySlice<UInt8>, into document: Document, answer: @escaping (Buffer) -> JSON) throws
    -> Reply
  {
    let file = server.files[document]
    if claim?.isModified == false, let fault = file?.form.fault {
      throw RPCError.requestFailed(fault, reason: "notText")
    }
    let (earlier, path) = (document.text, file?.file.place.path)
    let stamp = claim != nil && file?.mergedStamp == file?.file.place.stamp ? file?.mergedStamp : nil
    return server.study(document, cost: earlier.count + 2 * text.count) {
      [base, form, claim] document -> (own: Rope, finding: Finding) in
      try claim?.requireSameReading(text, as: document.saved?.text, of: path, stamp, form)
      let adopted = { try form.converted($0, usual: document.lineEnding, madeFrom: document.text) }
      let own = try adopted(text)
      if document.text.equals(own) { return (document.text, .same) }
      let named = try base?.text { Rope(try adopted($0)) }
      let base = named.map { document.text == $0 ? document.snapshot : Snapshot(text: $0) } ?? document.saved
      guard let base else { return (Rope(own), .unrelated) }
      let prepared = document.replacement(with: own, from: base).prepared(makingHunks: false)
      return (prepared.incoming, .merged(prepared))
    } then: { own, finding in
      guard document.isOpen else { throw RPCError.unknownDocument(uri) }
      guard case .merged(let prepared) = finding else {
        let isUnrelated = if case .unrelated = finding { true } else { false }
        return enter(document, with: own, then: { .now(answer($0)) }) { buffer in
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
        let finish = { buffer in try settleDoubts(in: document, against: earlier) { .now(answer(buffer)) } }
        return enter(document, with: own, then: finish) { [revision = document.revision] buffer in
          buffer.document.revision == revision ? buffer.report(conflicts) : []
        }
      }
    }
  }

  /// Starts the client's buffer from its `own` text. `report` adds what else it must hear.
  private func enter(
    _ document: Document, with own: Rope, then finish: @escaping (Buffer) throws -> Reply,
    report: @escaping @Sendable (Buffer) -> [Event]
  ) -> Reply {
    let buffer = buffer(of: document)
    buffer.beginReopening()
    let cost = own.isIdentical(to: document.text) ? 0 : own.count + document.text.count
    return server.update(buffer, cost: cost) { [text, version, holding = holding(own)] buffer in
      buffer.open(text: own, given: text, version: version, holding: holding) + report(buffer)
    } then: {
      try finish(buffer)
    }
  }
}
