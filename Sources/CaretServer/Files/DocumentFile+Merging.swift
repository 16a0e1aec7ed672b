import CaretRPC
import CaretRebase
import CaretStorage
import CaretText
import CaretWorkspace

/// The steps that every change on disk takes. Each may run off the loop, and a newer check may outdate it meanwhile.
///
///     read ──▶ is it news? ──▶ merge it with the typing ──▶ commit
extension DocumentFile {
  typealias Next = (FileCheck) throws -> Reply

  /// A request that is outdated more often than this is done in place, where nothing can outdate it.
  private static let mostAttempts = 3
  /// In milliseconds: see `awaitsRest`.
  static let patienceWithHalf = 10_000

  /// Begins a check, reads the file, and goes on with `next`.
  func read(for reason: FileCheck.Reason, attempt: Int = 0, then next: @escaping Next) -> Reply {
    guard !file.isWriting else {
      return .pause(milliseconds: Self.pause) { [self] in read(for: reason, attempt: attempt, then: next) }
    }
    finishSaving()
    let check = file.beginCheck(
      for: reason, attempt: attempt, saved: document.saved?.text ?? Rope(), live: document.text)
    return .after(cost: file.place.path.cost(), check.perform) { _ in try next(check) }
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
    return try leave(check, then: next)
  }

  /// Merges nothing, and has the watcher report the file again.
  private func leave(_ check: FileCheck, then next: Next) throws -> Reply {
    check.passOver()
    file.place.expectWriter()
    return try next(check)
  }

  /// Whether a writer that still holds the file has begun it anew, as in `slow-tool > file`: it is shorter, or never still.
  /// To merge that would take the text from under the cursor. But it may be all that will come, as in a log that was
  /// emptied, so it counts once the document has been still for a while.
  private func awaitsRest(of check: FileCheck) -> Bool {
    let found = try? check.perform().get()
    let isShorter = found?.text.count ?? .max < document.saved?.text.count ?? 0
    guard check.reason == .growth ? !file.isGrowing : check.isTorn && isShorter else {
      halfSeen = nil
      return false
    }
    // A reading that ends inside a character has another encoding, or none.
    guard check.reason != .growth || found?.encoding == file.encoding else { return true }
    let now = server.scheduler.now
    if halfSeen?.revision != document.revision { halfSeen = (document.revision, now) }
    return now < (halfSeen?.time ?? now) + Self.patienceWithHalf
  }

  /// Brings what a check has read into the document. A missing file leaves the text as it is.
  ///
  /// `next` follows, with the check that counted, unless the document has closed by then.
  func merge(_ check: FileCheck, then next: @escaping Next) throws -> Reply {
    if let reply = try instead(ifOutdated: check, then: next) { return reply }
    guard guarding == nil else {
      check.passOver()
      return try next(check)
    }
    if check.reason == .growth { file.noteGrowth(onlyAdds(check)) }
    if awaitsRest(of: check) { return try leave(check, then: next) }
    let found = try takeText(of: check)
    if found != flattened { flattened = nil }
    guard flattened == nil, let found else { return try conclude(check, then: next) }
    file.beginMerging(check)
    let again = { [self] in checkAgain(after: check, then: next) }
    let (writes, isByGit) = (announced.pending, file.place.wasWrittenByGit)
    let cost = (found.count + document.text.count) / (writes.isEmpty ? 8 : 1)
    return server.change(document, cost: cost, again: again) {
      let (change, events) = $0.fileChanged(to: found, isByGit: isByGit, announced: writes)
      return (change, events)
    } then: { [self] (change: FileChange?) in
      guard let change else { return try instead(ifOutdated: check, then: next) ?? conclude(check, then: next) }
      return .after(cost: change.cost, change.prepared) { [self] prepared in
        try instead(ifOutdated: check, then: next)
          ?? server.change(document, cost: document.cost(ofCommitting: prepared), again: again) {
            try $0.land(prepared)
          } then: { [self] landing in
            announced.note(landing)
            if landing != nil && document.owesFile { writeOwedText() }
            return try conclude(check, then: next)
          }
      }
    }
  }

  /// Ends a step of `check`. Nil if it still counts.
  private func instead(ifOutdated check: FileCheck, then next: @escaping Next) throws -> Reply? {
    switch file.endStep(of: check) {
    case .take: return nil
    case .drop: return .now(.null)
    case .checkAgain:
      return try whenQuiet { [self] in checkAgain(after: check, then: next) }
    case .fail: throw RPCError.unknownDocument(document.location.uri)
    }
  }

  private func checkAgain(after check: FileCheck, then next: @escaping Next) -> Reply {
    let steps = read(for: check.reason, attempt: check.attempt + 1) { [self] in try mergeIfWhole($0, then: next) }
    return check.attempt >= Self.mostAttempts ? steps.inPlace : steps
  }

  private func conclude(_ check: FileCheck, then next: Next) throws -> Reply {
    if server.scheduler.isWorthAThread(cost: document.text.count) { server.sweeper.release(check) }
    file.place.noteMerged()
    mergedStamp = check.stamp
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
      try file.look { file.read(for: .request) { try file.mergeIfWhole($0) { _ in .now(.null) } } }
    } then: { result in
      if case .failure(let error) = result { file.report(error) }
      return try next()
    }
  }
}
