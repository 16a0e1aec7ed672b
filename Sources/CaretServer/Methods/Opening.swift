import CaretRPC
import CaretRebase
import CaretStorage
import CaretSystem
import CaretWorkspace

/// One client's opening of a document. It never overwrites: a text that differs from the document's is merged in.
struct Opening {
  /// In milliseconds: how long a program that has the file open for writing is waited for. It may never close it.
  private static let patience = 200
  /// The same, if nothing but the file can say which of the opener's text is unsaved.
  private static let patienceWithoutBase = 1500

  let call: Call
  let uri: String
  /// The client's buffer; nil if it has none yet.
  var text: ArraySlice<UInt8>?
  var baseText: ArraySlice<UInt8>?
  var version: Int
  var lineEnding: LineEnding?
  /// What the client says that the file is in.
  var charset: Charset?
  var watches: Bool
  var allowsJournal = true

  private var server: Server { call.server }
  /// Set if the client has the document open under this spelling already.
  private var existing: Buffer? { call.connection.buffers[Location(uri)] }

  /// Opens the document, and gives what `answer` makes of that.
  func perform(answer: @escaping (Buffer) -> JSON) throws -> Reply {
    let connection = call.connection
    guard existing != nil || connection.buffers.count < Connection.documentLimit else {
      throw WorkspaceError.tooMany("documents open on a connection", limit: Connection.documentLimit)
    }
    return try attempt(begun: server.scheduler.now, patience: Self.patience, answer: answer)
  }

  private func attempt(begun: Int, patience: Int, answer: @escaping (Buffer) -> JSON) throws -> Reply {
    let location = Location(resolving: uri)
    let path = FileURI.path(of: uri)
    let again = { (patience: Int) in
      Reply.pause(milliseconds: DocumentFile.pause) { try attempt(begun: begun, patience: patience, answer: answer) }
    }
    let present = existing?.document ?? server.workspace.document(at: location)
    if server.scheduler.now < begun + patience && hasWriter(at: path, of: present) { return again(patience) }
    let opened = { (buffer: Buffer) in Reply.now(answer(buffer)) }
    if let present { return try opened(join(present)) }
    let load: @Sendable () throws -> FirstText = { [uri, charset, text, baseText, lineEnding] in
      try FirstText(
        uri: uri, path: path, charset: charset, text: text, baseText: baseText, adoptsLineEnds: lineEnding != nil)
    }
    return .after(cost: max(text?.count ?? 0, path.flatMap(Disk.Stamp.init)?.size ?? 0), load) { first in
      // Another client may have been quicker.
      if let document = server.workspace.document(at: location) { return try opened(join(document)) }
      let longest = text != nil && baseText == nil ? Self.patienceWithoutBase : Self.patience
      if first.mayBeHalf && server.scheduler.now < begun + longest { return again(longest) }
      try server.workspace.checkRoom(forDocumentOf: first.text.count)
      let buffer = create(at: location, path: path, from: first)
      return try server.hunkKeeper.restore(buffer.document) { opened(buffer) }
    }
  }

  private func hasWriter(at path: FilePath?, of document: Document?) -> Bool {
    guard let document else { return path.flatMap(FileSystem.hasWriter) == true }
    guard let file = server.files[document], text != nil, !file.isGrowing else { return false }
    return file.file.hasWriter(evenIfQuiet: false)
  }

  private func create(at location: Location, path: FilePath?, from first: FirstText) -> Buffer {
    let document = server.workspace.create(at: location, text: first.text)
    admitToJournal(document)
    let buffer = enter(document, text: document.text)
    guard let path else { return buffer }
    let file = DocumentFile(document, path: path, named: charset, contents: first.file, server: server)
    server.files[document] = file
    if watches { file.startWatching(through: path) }
    // The buffer is the live side here: it holds typing from before a daemon died, and the file has moved on.
    let isBehind = text != nil && ((first.base != nil && first.file != nil) || first.isUnread)
    if isBehind { document.fileHolds(first.base ?? first.text) }
    if isBehind || (watches && first.stamp != Disk.Stamp(path)) { file.refreshReportingFaults() }
    return buffer
  }

  private func join(_ document: Document) throws -> Buffer {
    admitToJournal(document)
    existing.map(server.offers.settle)
    // The watcher must hear the end of a write that is passed over.
    if watches, let path = FileURI.path(of: uri) { server.files[document]?.startWatching(through: path) }
    if text == nil { try nameCharset(of: document) }
    guard let text = try text.map({ try adopted($0, for: document) }) else {
      return enter(document, text: document.text)
    }
    existing?.beginReopening()
    do { return try merge(text, into: document) } catch {
      server.publish(existing?.abandonReopening() ?? [])
      throw error
    }
  }

  /// With no base to merge from, a text that differs is one conflict.
  private func merge(_ text: ArraySlice<UInt8>, into document: Document) throws -> Buffer {
    try nameCharset(of: document)
    server.files[document]?.refreshReportingFaults()
    let base = try baseText.map { Snapshot(text: Rope(try adopted($0, for: document))) } ?? document.saved
    if document.text.equals(text) { return enter(document, text: document.text) }
    guard let base else {
      let buffer = enter(document, text: Rope(text))
      server.publish(document.report(document.conflicts(with: text), cause: .opening))
      return buffer
    }
    let (conflicts, events) = try document.commit(
      document.replacement(with: text, from: base).prepared(),
      by: existing?.author ?? Author(call.connection.client), cause: .opening)
    server.publish(events)
    let buffer = enter(document, text: Rope(text))
    server.publish(buffer.report(conflicts))
    return buffer
  }

  private func nameCharset(of document: Document) throws {
    guard let charset else { return }
    try server.files[document]?.name(charset, isShared: document.buffers.contains { $0 !== existing })
  }

  private func enter(_ document: Document, text: Rope) -> Buffer {
    let buffer = existing ?? Buffer(of: document, uri: uri, client: call.connection.client)
    call.connection.buffers[Location(uri)] = buffer
    server.publish(buffer.open(text: text, version: version, lineEnding: lineEnding))
    return buffer
  }

  private func admitToJournal(_ document: Document) {
    server.journaling.admit(document, as: uri, isWanted: allowsJournal && call.connection.options.allowsJournal)
    if !allowsJournal { server.agentNotes.unlisted.insert(document.id) }
  }

  private func adopted(_ text: ArraySlice<UInt8>, for document: Document) throws -> ArraySlice<UInt8> {
    try converted(text, to: lineEnding == nil ? nil : document.lineEnding, madeFrom: document.text)
  }
}
