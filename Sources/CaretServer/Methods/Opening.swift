import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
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

  var server: Server { call.server }
  /// Set if the client has the document open under this spelling already.
  var existing: Buffer? { call.connection.buffers[Location(uri)] }

  /// Opens the document, and gives what `answer` makes of that.
  func perform(answer: @escaping (Buffer) -> JSON) throws -> Reply {
    let connection = call.connection
    guard existing != nil || connection.buffers.count < Connection.documentLimit else {
      throw WorkspaceError.tooMany("documents open on a connection", limit: Connection.documentLimit)
    }
    if let path = FileURI.path(of: uri), ReservedFiles.contains(path) {
      throw RPCError.requestFailed("\(path) is the journal's own file", reason: "io")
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
    let restart = { try attempt(begun: begun, patience: patience, answer: answer) }
    if let present { return try join(present, orElse: restart, answer: answer) }
    let journal = path == nil ? nil : server.journaling.link.journalToRead()
    let since = server.scheduler.date() - Ledger.memory
    let load: @Sendable () throws -> (FirstText, RecentChanges?) = { [uri, charset, text, baseText, lineEnding] in
      let first = try FirstText(
        uri: uri, path: path, charset: charset, text: text, baseText: baseText, adoptsLineEnds: lineEnding != nil)
      return (
        first, path.flatMap { path in try? journal?.read { try $0.recentChanges(of: path.canonical, after: since) } }
      )
    }
    let cost = journal == nil ? max(text?.count ?? 0, path.flatMap(Disk.Stamp.init)?.size ?? 0) : nil
    return .after(cost: cost, load) { first, recent in
      // Another client may have been quicker.
      if let document = server.workspace.document(at: location) {
        return try join(document, orElse: restart, answer: answer)
      }
      let longest = text != nil && baseText == nil ? Self.patienceWithoutBase : Self.patience
      if first.mayBeHalf && server.scheduler.now < begun + longest { return again(longest) }
      try server.workspace.checkRoom(forDocumentOf: first.text.count)
      let (buffer, isBehind) = create(at: location, path: path, from: first)
      recent.map { remember($0, in: buffer.document) }
      return try server.restoreHunks(of: buffer.document) {
        try server.catchUp(withFileOf: isBehind ? buffer.document : nil) { .now(answer(buffer)) }
      }
    }
  }

  /// An editor that comes back with unsaved text may have others' typing in it. What it has besides is its own.
  private func remember(_ recent: RecentChanges, in document: Document) {
    let (session, text) = (call.connection.client.session, document.text)
    let isBack = !recent.unsaved.isEmpty && (recent.last == text || recent.unsaved.contains { $0.author == session })
    let own =
      recent.last == text ? [] : [(author: session, time: server.scheduler.date(), before: recent.last, after: text)]
    if isBack && document.hasUnsavedChanges {
      document.remember(saved: recent.saved, unsaved: recent.unsaved + own)
    } else {
      document.remember(saved: recent.saved + recent.unsaved, unsaved: [])
    }
  }

  private func hasWriter(at path: FilePath?, of document: Document?) -> Bool {
    guard let document else { return path.flatMap(FileSystem.hasWriter) == true }
    guard let file = server.files[document], text != nil, !file.file.isGrowing else { return false }
    return file.file.hasWriter(evenIfQuiet: false)
  }

  /// Also says whether the file holds more than the document knows of.
  private func create(at location: Location, path: FilePath?, from first: FirstText) -> (Buffer, isBehind: Bool) {
    let document = server.workspace.create(at: location, text: first.text)
    admitToJournal(document)
    guard let path else { return (enter(document), false) }
    let file = DocumentFile(document, path: path, named: charset, contents: first.file, server: server)
    server.files[document] = file
    if watches { file.startWatching(through: path) }
    // The buffer is the live side here: it holds typing from before a daemon died, and the file has moved on.
    let isBehind = text != nil && ((first.base != nil && first.file != nil) || first.isUnread)
    if let base = isBehind ? first.base ?? first.text : first.file?.text {
      document.fileHolds(base, by: call.connection.client.session)
    }
    return (enter(document), isBehind || (watches && first.stamp != Disk.Stamp(path)))
  }

  /// The client's buffer, which is made if it has none.
  func buffer(of document: Document) -> Buffer {
    let buffer = existing ?? Buffer(of: document, uri: uri, client: call.connection.client)
    call.connection.buffers[Location(uri)] = buffer
    return buffer
  }

  /// Starts the client's buffer from the document's text.
  func enter(_ document: Document) -> Buffer {
    let buffer = buffer(of: document)
    server.publish(buffer.open(text: document.text, version: version, lineEnding: lineEnding))
    return buffer
  }

  func admitToJournal(_ document: Document) {
    let options = call.connection.options
    let isOptedOut = !allowsJournal || !options.allowsJournal
    server.journaling.admit(document, as: uri, isOptedOut: isOptedOut || !options.isVisitor ? isOptedOut : nil)
  }
}
