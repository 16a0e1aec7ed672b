import CaretRPC
import CaretRebase
import CaretStorage
import CaretWorkspace

/// The steps that every change on disk takes. Each may run off the loop, and a newer check may outdate it meanwhile.
///
///     read ──▶ is it news? ──▶ merge it with the typing ──▶ commit
extension DocumentFile {
  typealias Next = (FileCheck) throws -> Reply

  /// A request that is outdated more often than this is done in place, where nothing can outdate it.
  private static let mostAttempts = 3

  /// Begins a check, reads the file, and goes on with `next`.
  func read(for reason: FileCheck.Reason, then next: @escaping Next) -> Reply {
    let check = beginCheck(for: reason)
    return .after(cost: Disk.Stamp(file.place.path)?.size ?? 0, check.perform) { _ in try next(check) }
  }

  /// Goes on once no client's check is under way, or after a while in any case: that client may have gone.
  func whenQuiet(until deadline: Int? = nil, _ next: @escaping () throws -> Reply) throws -> Reply {
    let deadline = deadline ?? server.scheduler.now + Self.patience
    guard file.isServingRequest && server.scheduler.now < deadline else { return try next() }
    return .pause(milliseconds: Self.pause) { [self] in try whenQuiet(until: deadline, next) }
  }

  /// As `merge`, but what may be half of a rewrite is left for the watcher to report when it is done.
  func mergeIfWhole(_ check: FileCheck, then next: @escaping Next) throws -> Reply {
    guard check.isTorn || file.hasWriter(evenIfQuiet: false), !onlyAdds(check) else {
      return try merge(check, then: next)
    }
    guard file.endStep(of: check) != .fail else { throw RPCError.unknownDocument(document.location.uri) }
    check.passOver()
    file.place.expectWriter()
    return try next(check)
  }

  /// Brings what a check has read into the document. A missing file leaves the text as it is.
  ///
  /// `next` follows, with the check that counted, unless the document has closed by then.
  func merge(_ check: FileCheck, then next: @escaping Next) throws -> Reply {
    if let detour = try detour(ifOutdated: check, then: next) { return detour }
    guard guarding == nil else {
      check.passOver()
      return try next(check)
    }
    if check.reason == .growth {
      isGrowing = onlyAdds(check)
      guard isGrowing else { return .now(.null) }
    }
    let found = try takeText(of: check)
    if found != flattened { flattened = nil }
    guard flattened == nil, let found else { return try conclude(check, then: next) }
    file.beginMerging(check)
    let again = { [self] in checkAgain(for: check.reason, then: next) }
    let writes = announced.pending
    let cost = (found.count + document.text.count) / (writes.isEmpty ? 8 : 1)
    return server.change(document, cost: cost, again: again) { [contents = writes.map(\.content)] in
      ($0.fileChanged(to: found, announced: contents), [])
    } then: { [self] (change: FileChange?, writer: Int?) in
      guard let change else { return try detour(ifOutdated: check, then: next) ?? conclude(check, then: next) }
      return .after(cost: change.cost, change.prepared) { [self] prepared in
        try detour(ifOutdated: check, then: next)
          ?? commit(prepared, of: writer.map { writes[$0] }, again: again) { [self] in try conclude(check, then: next) }
      }
    }
  }

  private func commit(
    _ prepared: FileChange.Prepared, of write: AnnouncedWrite?, again: @escaping () -> Reply,
    then next: @escaping () throws -> Reply
  ) -> Reply {
    let before = document.saved?.text
    return server.change(document, cost: document.cost(ofCommitting: prepared), again: again) {
      [author = write?.author] in
      let (conflicts, events) = try $0.commit(prepared, by: author)
      return (conflicts, events)
    } then: { [document] (conflicts: [Merge.Conflict]) in
      write?.landing = AnnouncedWrite.Landing(from: before, in: document, conflicts: conflicts)
      return try next()
    }
  }

  /// Ends a step of `check`. Nil if it still counts.
  private func detour(ifOutdated check: FileCheck, then next: @escaping Next) throws -> Reply? {
    switch file.endStep(of: check) {
    case .take: return nil
    case .drop: return .now(.null)
    case .checkAgain:
      return try whenQuiet { [self] in try whenWritten { [self] in checkAgain(for: .request, then: next) } }
    case .fail: throw RPCError.unknownDocument(document.location.uri)
    }
  }

  private func checkAgain(for reason: FileCheck.Reason, then next: @escaping Next) -> Reply {
    attempts += 1
    let steps = read(for: reason) { [self] in try mergeIfWhole($0, then: next) }
    return attempts > Self.mostAttempts ? steps.inPlace : steps
  }

  private func conclude(_ check: FileCheck, then next: Next) throws -> Reply {
    attempts = 0
    if server.scheduler.isWorthAThread(cost: document.text.count) { server.sweeper.release(check) }
    announceForm()
    return try next(check)
  }

  private func takeText(of check: FileCheck) throws(FileError) -> ArraySlice<UInt8>? {
    do { return try file.takeText(of: check) } catch {
      announceForm(fault: error.description)
      throw error
    }
  }

  /// A reading that ends inside a character has another encoding, or none.
  private func onlyAdds(_ check: FileCheck) -> Bool {
    guard let found = try? check.perform().get(), let saved = document.saved?.text else { return false }
    return found.encoding == file.encoding && saved.equals(found.text.prefix(saved.count))
  }
}

extension Server {
  /// Merges any change on disk that is not yet seen, unless its writer is still at work, and goes on with `next`. A
  /// fault is reported to the document's clients, and stops nothing.
  func catchUp(withFileOf document: Document?, then next: @escaping () throws -> Reply) throws -> Reply {
    guard let document, let file = files[document] else { return try next() }
    return try .attempt {
      try file.whenWritten { file.read(for: .request) { try file.mergeIfWhole($0) { _ in .now(.null) } } }
    } then: { result in
      if case .failure(let error) = result { file.report(error) }
      return try next()
    }
  }
}
