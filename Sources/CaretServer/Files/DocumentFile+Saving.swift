import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// What a client waits for: the file's whole text, and a save.
extension DocumentFile {
  /// In milliseconds: how long other writers are waited for, and how often they are looked at meanwhile.
  static let patience = 5000
  static let pause = 20

  /// One client's call.
  struct Request {
    /// How the client named the document.
    let uri: String
    /// Whether the file is about to be overwritten. Half of a file will not do then, however quiet its writer is.
    let isSaving: Bool
    /// Until when other writers are waited for.
    var deadline: Int
    /// For a save: the time since 1970 after which nothing may be written, and what to convert the file to.
    var expiry: Int?
    var encoding: FileEncoding?
    var lineEnds: (ending: LineEnding, form: BufferForm, author: Author)?
  }

  func request(through uri: String, isSaving: Bool) -> Request {
    Request(uri: uri, isSaving: isSaving, deadline: server.scheduler.now + Self.patience)
  }

  /// Waits for any writer, and merges what is new on disk, with the long work off the loop.
  func refresh(_ request: Request, then next: @escaping (FileCheck) throws -> Reply) throws -> Reply {
    try look(andAt: request.uri) { [self] in try refreshAsSeen(request, then: next) }
  }

  private func refreshAsSeen(_ request: Request, then next: @escaping (FileCheck) throws -> Reply) throws -> Reply {
    guard document.isOpen else { throw RPCError.unknownDocument(request.uri) }
    guard !file.isWriting else {
      return .pause(milliseconds: Self.pause) { [self] in try refresh(request, then: next) }
    }
    finishSaving()
    followLinks(andThatOf: request.uri)
    let waits = request.isSaving || (!file.isGrowing && guarding == nil && server.scheduler.now < request.deadline)
    let again = { [self] in try retry(request) { try self.refresh(request, then: next) } }
    if waits && (guarding != nil || file.hasWriter(evenIfQuiet: request.isSaving)) { return try again() }
    return read(for: .request) { [self] check in
      if check.isTorn && request.isSaving {
        _ = file.endStep(of: check)
        return try again()
      }
      let finish = { (last: FileCheck) in try waits && last.isPassedOver ? again() : next(last) }
      let canWait = file.place.isWatched && server.scheduler.now < request.deadline
      return try (canWait ? mergeIfWhole : merge)(check, finish)
    }
  }

  /// `answer` is given the revision that was written.
  func save(_ request: Request, for client: ClientID, answer: @escaping (Int) -> JSON) throws -> Reply {
    let earlier = document.saved?.text.identity
    return try refresh(request) { [self] check in
      // Nothing tells whether a writer on another machine is done, but that the file stays as it is.
      if document.saved?.text.identity != earlier && FileSystem.isRemote(file.place.path) {
        return try retry(request, after: FileWatcher.quiet) { try self.save(request, for: client, answer: answer) }
      }
      if let expiry = request.expiry, server.scheduler.date() > expiry {
        throw RPCError.requestFailed("\(file.place.path) was not saved: the deadline has passed", reason: "late")
      }
      if let (ending, form, author) = request.lineEnds {
        var rest = request
        rest.lineEnds = nil
        let encoding = request.encoding ?? file.wanted ?? file.encoding
        return server.update(document, cost: 4 * document.text.count) {
          do throws(SystemError) { _ = try encoding.bytes(of: $0.text) } catch { throw FileError.io(error) }
          return try $0.convertLineEnds(to: ending, as: form, by: author)
        } then: { [self] in
          try save(rest, for: client, answer: answer)
        }
      }
      let revision = document.revision(for: client)
      let write = file.beginSaving(document.text, revision: revision, in: request.encoding, after: check)
      let perform: @Sendable () -> Result = { Result { try write.perform() } }
      // Syncing can take seconds, however short the text.
      return .after(cost: file.place.path.cost(.max), perform) { [self] outcome in
        finishSaving()
        if try outcome.get() { return .now(answer(write.revision)) }
        return try retry(request) { try self.save(request, for: client, answer: answer) }
      }
    }
  }

  /// Writes the saved text that a declared write left out, and none of the unsaved typing.
  func writeOwedText() {
    let request = request(through: document.location.uri, isSaving: true)
    func attempt() throws -> Reply {
      try refresh(request) { [self] check in
        guard document.owesFile else { return .now(.null) }
        let saved = document.saved?.text.identity
        return server.study(document, cost: 3 * document.text.count, \.owedText) { [self] text in
          guard document.saved?.text.identity == saved, !file.isWriting, guarding == nil else {
            return try retry(request, attempt)
          }
          let write = file.beginSaving(text, revision: document.revision, after: check)
          afterWriting = { [self] in server.publish(document.fileHolds(owed: text)) }
          let perform: @Sendable () -> Result = { Result { try write.perform() } }
          return .after(cost: file.place.path.cost(.max), perform) { [self] outcome in
            finishSaving()
            return try outcome.get() ? .now(.null) : retry(request, attempt)
          }
        }
      }
    }
    server.scheduler.after(milliseconds: 0) { [self] in
      if document.isOpen { server.runChore(about: document, attempt, report: report) }
    }
  }

  private func retry(_ request: Request, after pause: Int = DocumentFile.pause, _ attempt: @escaping () throws -> Reply)
    throws -> Reply
  {
    guard request.isSaving && server.scheduler.now >= request.deadline else {
      return .pause(milliseconds: pause, then: attempt)
    }
    throw FileError.io(SystemError(message: "cannot save \(file.place.path): another program is still writing it"))
  }
}
