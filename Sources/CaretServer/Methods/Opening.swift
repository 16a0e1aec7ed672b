import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// One client's opening of a document. It never overwrites: a text that differs from the document's is merged in.
struct Opening {
  /// What the opener's text was made from.
  enum Base: Sendable {
    /// As the client holds texts.
    case given(ArraySlice<UInt8>)
    case known(Rope)
    /// What the daemon took the buffer for when the two drifted apart. What the text lacks of it may be no deletion.
    case doubtful(Rope)
    /// The file stands in for it, and may have changes that the text never had.
    case unknown

    func text(_ adopt: (ArraySlice<UInt8>) throws -> Rope) rethrows -> Rope? {
      switch self {
      case .given(let text): try adopt(text)
      case .known(let text), .doubtful(let text): text
      case .unknown: nil
      }
    }
  }

  /// In milliseconds: how long a program that has the file open for writing is waited for. It may never close it.
  private static let patience = 200
  /// The same, if nothing but the file can say which of the opener's text is unsaved.
  private static let patienceWithoutBase = 1500

  let call: Call
  let uri: String
  /// The client's buffer; nil if it has none yet.
  var text: ArraySlice<UInt8>?
  var base: Base?
  var version: Int
  var form: BufferForm
  var claim: BufferClaim?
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
    let begin = {
      try findBase { base in
        var opening = self
        opening.base = base
        return try opening.attempt(begun: server.scheduler.now, patience: Self.patience, answer: answer)
      }
    }
    return try existing == nil ? begin() : call.look(at: uri, then: begin)
  }

  /// An extension names no base: it follows from what it says of its buffer.
  private func findBase(then next: @escaping (Base?) throws -> Reply) throws -> Reply {
    guard let claim, let text else { return try next(base) }
    let (path, asGiven) = (FileURI.path(of: uri), BufferForm(crIsText: form.crIsText))
    let check: @Sendable () throws -> Void = { [unit = call.connection.encoding.unit] in
      guard let check = claim.check, case let own = Rope(text) else { return }
      guard (try? check.verify(own, Holding(asGiven, in: unit, of: own, claim))) != nil else {
        throw RPCError.requestFailed("it holds a NUL, or bytes that are not text", reason: "notText")
      }
    }
    return .after(cost: text.count, check) {
      guard claim.isModified else { return try next(.given(text)) }
      if let existing {
        let seen = ((try? call.viewpoint(of: existing))?.text) ?? existing.progress.seen
        return try next(existing.isOutOfSync ? .doubtful(seen) : .known(seen))
      }
      guard base == nil, let path, !claim.isCurrent(server.lookout.stamp(of: path)) else { return try next(base) }
      let (journal, canonical) = (server.journaling.link.journalToRead(), server.lookout.canonical(path))
      return .after(cost: nil) {
        (try? journal?.read { try $0.base(ofRestored: text, of: canonical) }) ?? nil
      } then: {
        try next($0.map(Base.known) ?? .unknown)
      }
    }
  }

  /// Where the base was in doubt, what the merge may have cost of `earlier` becomes conflicts.
  func settleDoubts(in document: Document, against earlier: Rope?, then next: @escaping () throws -> Reply) throws
    -> Reply
  {
    let onlyWhereItHasMore: Bool
    switch base {
    case .doubtful?: onlyWhereItHasMore = true
    case .unknown?: onlyWhereItHasMore = false
    default: return try next()
    }
    guard let earlier else { return try next() }
    return server.update(
      document, cost: earlier.count + document.text.count,
      { $0.offer(earlier, onlyWhereItHasMore: onlyWhereItHasMore) },
      then: next)
  }

  private func attempt(begun: Int, patience: Int, answer: @escaping (Buffer) -> JSON) throws -> Reply {
    let location = server.location(of: uri)
    let (path, canonical) = (FileURI.path(of: uri), FileURI.path(of: location.uri))
    let again = { (patience: Int) in
      Reply.pause(milliseconds: DocumentFile.pause) { try attempt(begun: begun, patience: patience, answer: answer) }
    }
    let present = existing?.document ?? server.workspace.document(at: location)
    let isPatient = server.scheduler.now < begun + patience
    if isPatient && present.map(hasWriter) == true { return again(patience) }
    let restart = { try attempt(begun: begun, patience: patience, answer: answer) }
    if let present { return try join(present, orElse: restart, answer: answer) }
    let journal = path == nil ? nil : server.journaling.link.journalToRead()
    let since = server.scheduler.date() - Ledger.memory
    let load: @Sendable () throws -> (FirstText, RecentChanges?)? = { [uri, charset, text, base, form, claim] in
      if isPatient && path.flatMap({ Writers.have($0) }) == true { return nil }
      let first = try FirstText(
        uri: uri, path: path, charset: charset, text: text, base: base, form: form, claim: claim)
      return (
        first, canonical.flatMap { path in try? journal?.read { try $0.recentChanges(of: path, after: since) } }
      )
    }
    let size = max(text?.count ?? 0, path.flatMap(server.lookout.stamp)?.size ?? 0)
    let cost = journal == nil ? path.map { $0.cost(size) } ?? size : nil
    return .after(cost: cost, load) { loaded in
      guard let (first, recent) = loaded else { return again(patience) }
      // Another client may have been quicker.
      if let document = server.workspace.document(at: location) {
        return try join(document, orElse: restart, answer: answer)
      }
      let longest = text != nil && first.base == nil ? Self.patienceWithoutBase : Self.patience
      if first.mayBeHalf && server.scheduler.now < begun + longest { return again(longest) }
      try server.workspace.checkRoom(forDocumentOf: first.text.count)
      let (buffer, isBehind) = create(at: location, path: path, from: first)
      recent.map { remember($0, in: buffer.document) }
      return try server.restoreHunks(of: buffer.document) {
        try server.catchUp(withFileOf: isBehind ? buffer.document : nil) {
          try settleDoubts(in: buffer.document, against: first.file?.text) { .now(answer(buffer)) }
        }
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

  private func hasWriter(_ document: Document) -> Bool {
    guard let file = server.files[document], text != nil, !file.file.isGrowing else { return false }
    return file.file.hasWriter(evenIfQuiet: false)
  }

  /// Also says whether the file holds more than the document knows of.
  private func create(at location: Location, path: FilePath?, from first: FirstText) -> (Buffer, isBehind: Bool) {
    let document = server.workspace.create(at: location, text: first.text)
    admitToJournal(document)
    guard let path else { return (enter(document), false) }
    if document.lineEnding == nil { claim?.fileEol.map(document.assume) }
    // An editor names UTF-8 for any ASCII file, which says nothing of what a tool may write there.
    let named = claim != nil && charset == .utf8 && !first.isUnread ? nil : charset
    let file = DocumentFile(document, path: path, named: named, contents: first.file, server: server)
    server.files[document] = file
    if watches { file.startWatching(through: path) }
    // The buffer is the live side here: it holds typing from before a daemon died, and the file has moved on.
    let isBehind = text != nil && ((first.base != nil && first.file != nil) || first.isUnread)
    if let base = isBehind ? first.base ?? first.text : first.file?.text {
      document.fileHolds(base, by: call.connection.client.session)
    }
    if !isBehind && first.file != nil && !first.mayBeHalf { file.mergedStamp = first.stamp }
    return (enter(document), isBehind || (watches && first.stamp != file.file.place.stamp))
  }

  /// The client's buffer, which is made if it has none.
  func buffer(of document: Document) -> Buffer {
    let buffer = existing ?? Buffer(of: document, uri: uri, client: call.connection.client)
    call.connection.buffers[Location(uri)] = buffer
    server.states.setTelling(claim != nil, of: buffer)
    return buffer
  }

  /// Starts the client's buffer from the document's text.
  func enter(_ document: Document) -> Buffer {
    let buffer = buffer(of: document)
    server.publish(buffer.open(text: document.text, given: text, version: version, holding: holding(document.text)))
    return buffer
  }

  func holding(_ text: Rope) -> Holding { Holding(form, in: call.connection.encoding.unit, of: text, claim) }

  func admitToJournal(_ document: Document) {
    let options = call.connection.options
    let isOptedOut = !allowsJournal || !options.allowsJournal
    server.journaling.admit(document, as: uri, isOptedOut: isOptedOut || !options.isVisitor ? isOptedOut : nil)
  }
}

extension Holding {
  fileprivate init(_ form: BufferForm, in unit: PositionEncoding.Unit, of text: Rope, _ claim: BufferClaim?) {
    self.init(form, in: unit)
    isExtension = claim != nil
    lines = claim?.hasFinalLineEnd.map { [encoding] in HeldLines(of: text, hasFinalLineEnd: $0, encoding) }
  }
}
