import CaretRPC
import CaretRebase
import CaretStorage
import CaretSystem
import CaretWorkspace

/// One `caret/write`. The file is written first, so that a write which fails has changed nothing. The document then
/// takes the change as one on disk whose merge is known already.
struct Writing {
  private enum Outcome: String {
    case written, unchanged
    /// Only the document has the change, which stands on unsaved typing.
    case unsaved
    /// Only the document has the change, since its file is not there.
    case noFile
  }

  /// The change that was asked for.
  private struct Draft {
    let cost: Int
    /// For one that came as lines: the text that they give. The answer need not repeat that.
    var sent: Rope?
    let replacement: @Sendable (Document) -> Replacement
  }

  private typealias Committed = (conflicts: [Merge.Conflict], edits: EditList)

  /// The answer lists no more changed ranges.
  private static let mostRanges = 100

  private let call: Call
  private let file: DocumentFile
  private let request: DocumentFile.Request
  private let author: Author
  private let mayCreate: Bool
  private var sent: Rope?

  private var document: Document { file.document }

  init(_ call: Call) throws {
    self.call = call
    mayCreate = try call.params["create"].given?.bool() ?? false
    file = try call.file(of: call.acknowledgedDocument())
    guard
      try call.buffer(of: file.document) != nil
        || !call.server.secrets.hidesFromAgents(file.document, askedAs: call.uri())
    else {
      throw RPCError.requestFailed("\(file.file.place.path) is secret: change it on disk", reason: "secret")
    }
    request = file.request(through: try call.uri(), isSaving: true)
    author = Author(call.connection.client)
  }

  func perform() throws -> Reply {
    let text = try call.params["text"].documentText()
    let (live, ending) = (document.text, document.lineEnding)
    guard let lines = try call.params["lines"].given?.elements(atMost: 2).map({ try $0.integer() }) else {
      let base = try call.params["baseText"].documentText()
      return .after(cost: live.count + base.count + text.count) {
        let base = try Self.converted(base, ending, like: live.bytes[...])
        return (base: base, text: try Self.converted(text, ending, like: base))
      } then: { texts in
        try attempt(
          Draft(cost: texts.base.count + texts.text.count) {
            $0.replacement(with: texts.text, from: $0.base(texts.base))
          })
      }
    }
    let base = try document.base(call.params["baseRevision"].integer(), for: call.connection.id)
    guard lines.count == 2, lines[0] < lines[1], lines[1] <= base.text.lineCount else {
      throw call.params["lines"].error("must be a first line of that revision, and a later one or its count of lines")
    }
    let range =
      base.text.lineStart(lines[0])..<(lines[1] < base.text.lineCount ? base.text.lineStart(lines[1]) : base.text.count)
    return .after(cost: range.count + text.count) {
      let edit = try Edit(range, text: Self.converted(text, ending, like: base.text.bytes(in: range)[...]))
      guard base.text.count - range.count + edit.text.count <= documentSizeLimit else {
        throw WorkspaceError.documentTooLarge
      }
      return TextChange(from: base.text, to: base.text.applying(EditList([edit])))
    } then: { change in
      try attempt(Draft(cost: range.count + text.count, sent: change.after) { $0.replacement(by: change, from: base) })
    }
  }

  /// With the line ends of `original`, and else the document's.
  private static func converted(_ text: ArraySlice<UInt8>, _ ending: LineEnding?, like original: ArraySlice<UInt8>)
    throws -> ArraySlice<UInt8>
  {
    let form = BufferForm(lineEnd: .lf)
    guard ending != .lf || text.has(.cr) || original.has(.cr) else { return text }
    guard ending != .cr, [text, original].contains(where: { $0.hidingDataCRs != $0 }) else {
      return try form.converted(text, usual: ending, madeFrom: Rope(original))
    }
    return try form.converted(text.hidingDataCRs, usual: ending, madeFrom: Rope(original.hidingDataCRs)).showingCRs
  }

  /// Starts over if anybody else writes the file before it does.
  private func attempt(_ draft: Draft) throws -> Reply {
    let again = { () throws -> Reply in
      guard call.server.scheduler.now < request.deadline else {
        throw RPCError.requestFailed("others keep writing \(file.file.place.path); try again", reason: "io")
      }
      return Reply.pause(milliseconds: DocumentFile.pause) { try attempt(draft) }
    }
    return try file.refresh(request) { check in
      let exists = (try? check.perform().get()) != nil
      let saved = document.saved?.text
      let encoding = file.file.encoding
      return call.server.study(document, cost: 2 * (document.text.count + draft.cost)) {
        [make = draft.replacement] document in
        try WriteThrough(make(document), toFileOf: document).prepared().fitting(encoding)
      } then: { prepared in
        var this = self
        this.sent = draft.sent
        guard document.isOpen else { throw RPCError.unknownDocument(request.uri) }
        file.finishSaving()
        guard file.guarding == nil && !file.file.isWriting && document.saved?.text == saved else { return try again() }
        // From here on it is too late to cancel.
        call.connection.cancellable = nil
        if prepared.change.changesNothing && (exists || !mayCreate) { return this.commit(prepared, as: .unchanged) }
        guard exists || mayCreate else { return this.commit(prepared, as: .noFile) }
        guard let fileText = prepared.fileText else { return this.commit(prepared, as: .unsaved) }
        try call.server.workspace.checkRoom(forDocumentOf: prepared.change.edits.growth)
        return this.write(fileText, of: prepared, after: check, orElse: again)
      }
    }
  }

  private func commit(_ prepared: WriteThrough.Prepared, as outcome: Outcome) -> Reply {
    let cause = Cause.replacement(label: author.name ?? "write")
    return call.server.change(document, cost: document.cost(ofCommitting: prepared.replacement)) { [author] document in
      let (conflicts, events) = try document.commit(prepared.replacement, by: author, cause: cause)
      return ((conflicts: conflicts, edits: events.committedEdits), events)
    } then: {
      .now(answer(outcome, edits: $0.edits, conflicts: $0.conflicts))
    }
  }

  private func write(
    _ text: Rope, of prepared: WriteThrough.Prepared, after check: FileCheck, orElse again: @escaping () throws -> Reply
  ) -> Reply {
    let write = file.file.beginSaving(text, revision: document.revision, after: check)
    let commit: @Sendable (Document) throws -> (value: Committed, events: [Event]) = { [author] document in
      let (conflicts, events) = try document.commit(prepared.fileChange(to: text, by: author))
      return ((conflicts, events.committedEdits), events)
    }
    let conclude = { (made: Committed) in Reply.now(answer(.written, edits: made.edits, conflicts: made.conflicts)) }
    var early: Result<Reply, any Error>?
    // Whoever next looks at the file finishes the save, which may be before this call goes on.
    file.afterWriting = {
      guard document.isOpen else { return }
      early = Result {
        let (made, events) = try commit(document)
        call.server.publish(events)
        return conclude(made)
      }
    }
    let perform: @Sendable () -> Result = { Result { try write.perform() } }
    return .after(cost: file.file.place.path.cost(.max), perform) { isWritten in
      if case .saving(write) = file.file.state.work {
        file.afterWriting = {}
        file.finishSaving()
      }
      guard try isWritten.get() else { return try again() }
      if let early { return try early.get() }
      guard document.isOpen else { throw RPCError.unknownDocument(request.uri) }
      return call.server.change(
        document, cost: document.cost(ofCommitting: prepared.replacement), commit, then: conclude)
    }
  }

  private func answer(_ outcome: Outcome, edits: EditList, conflicts: [Merge.Conflict]) -> JSON {
    let text = document.text
    let encoding = call.connection.encoding
    var ranges: [JSON] = []
    var shift = 0
    for edit in edits.prefix(Self.mostRanges) {
      let start = edit.range.lowerBound + shift
      ranges.append(.range(start..<start + edit.text.count, in: text, encoding))
      shift += edit.text.count - edit.range.count
    }
    return [
      "revision": .int(document.revision(for: author.client)), "outcome": .string(outcome.rawValue),
      "text": text == sent ? .null : .written(size: text.count) { $0.write(.text(text.bytes[...].plain.showingCRs)) },
      "changed": .array(ranges),
      "conflicts": .sides(of: conflicts, in: text, encoding),
    ]
  }
}

extension WriteThrough.Prepared {
  /// Throws if it would leave the user with a text that cannot be saved.
  fileprivate func fitting(_ encoding: FileEncoding) throws -> Self {
    guard change.after.count <= documentSizeLimit else { throw WorkspaceError.documentTooLarge }
    guard encoding.charset != .utf8, (try? encoding.bytes(of: change.before)) != nil else { return self }
    do { _ = try encoding.bytes(of: change.after) } catch { throw FileError.io(error) }
    return self
  }
}

extension [Event] {
  fileprivate var committedEdits: EditList {
    for case .committed(_, let commit, _) in self { return commit.edits }
    return EditList()
  }
}
