import CaretSystem
import CaretText

/// An open document's file: its encoding, and its state. It knows nothing of the document.
///
/// The loop owns it. The checks and writes that it hands out may be performed on any thread.
package final class TrackedFile {
  package let place: FilePlace
  package private(set) var state = FileState()
  package private(set) var encoding: FileEncoding
  /// What an opener said that it is in, for as long as that holds.
  package private(set) var namedCharset: Charset?

  /// What the next save is to convert it to.
  package var wanted: FileEncoding? { didSet { if wanted == encoding { wanted = nil } } }

  /// `found` is the encoding that the file was just read in, if it could be read.
  package init(_ path: FilePath, named: Charset?, found: FileEncoding?, watcher: FileWatcher) {
    place = FilePlace(path, watcher: watcher)
    encoding = FileEncoding(named ?? .utf8)
    namedCharset = named
    found.map(adopt)
    place.noteRights()
  }

  /// Whether a save is still on its way to the disk.
  package var isWriting: Bool { if case .saving(let write) = state.work { !write.isDone } else { false } }

  /// Whether a check that a client waits for is under way.
  package var isServingRequest: Bool { state.currentCheck?.reason == .request }

  package var isGrowing: Bool { state.writer == .growing }

  /// Says whether the writer that is at work has only been adding to the end.
  package func noteGrowth(_ onlyAdds: Bool) { note(.writerWentOn(onlyAdds: onlyAdds)) }

  /// Takes what the watcher says of the file.
  package func hear(_ report: FileWatcher.Report) {
    switch report {
    case .writerStarted: note(.writerStarted)
    case .writerFinished: note(.writerFinished)
    case .writerGoesOn, .headMoved: break
    }
  }

  /// Finish any save first.
  package func close() {
    place.stopWatching()
    note(.closed)
  }

  /// Later checks read the file in `charset`.
  package func name(_ charset: Charset) {
    namedCharset = charset
    if place.stamp == nil && encoding.charset != charset { encoding = FileEncoding(charset) }
  }

  /// Whether the watcher takes another program to have the file open for writing. Where it has seen nothing lately, the
  /// next check asks the system, if that can say. With `evenIfQuiet` false, a writer that has written nothing for a second
  /// does not count.
  package func hasWriter(evenIfQuiet: Bool) -> Bool {
    let use = place.use
    guard evenIfQuiet || state.isBeingWritten, let status = place.status else { return false }
    guard use == .open || use == .unknown else { return use == .writing }
    return place.isHeldByWriter || (state.isBeingWritten && !Writers.areInSight(of: status, at: place.path))
  }

  /// Finish any save first. `saved` is the text that the file last held, and `live` the document's.
  package func beginCheck(for reason: FileCheck.Reason, attempt: Int = 0, saved: Rope, live: Rope) -> FileCheck {
    let check = makeCheck(for: reason, attempt: attempt, saved: saved, live: live)
    note(.readingBegan(check))
    return check
  }

  /// Reads the file's text apart from any check, on any thread. It gives nil if there is none, or it is being written.
  /// Its text counts only if `place.writeCount` is the same afterwards.
  package func glance(saved: Rope, live: Rope, atMost limit: Int) -> @Sendable () -> ArraySlice<UInt8>? {
    { [path = place.path, check = makeCheck(for: .change, saved: saved, live: live)] in
      Disk.Stamp(path)?.size ?? .max > limit || check.isTorn ? nil : try? check.perform().get().text
    }
  }

  /// Ends a step of a check, and says what to do with its result.
  package func endStep(of check: FileCheck) -> FileState.Verdict {
    // A writer may have started during the reading, without the loop having heard of it yet.
    if check.reason == .change, case .reading = state.work { place.catchUp() }
    defer { note(.checkEnded(check)) }
    return state.verdict(on: check)
  }

  /// The text that a check found; nil if there is no file. Later saves use the encoding that it found.
  package func takeText(of check: FileCheck) throws(FileError) -> ArraySlice<UInt8>? {
    switch check.perform() {
    case .success(let found):
      adopt(check.decoding.encoding(of: found))
      place.noteRights()
      return found.text
    case .failure(let error):
      guard error.isMissingFile else { throw error }
      return nil
    }
  }

  /// Goes on with a check whose text was just taken.
  package func beginMerging(_ check: FileCheck) { note(.mergingBegan(check)) }

  /// Call it right after `check` was merged. Perform the write, and then call `finishSaving`.
  package func beginSaving(_ text: Rope, revision: Int, in chosen: FileEncoding? = nil, after check: FileCheck)
    -> FileWrite
  {
    let write = FileWrite(
      text, revision: revision, to: place.path, in: chosen ?? wanted ?? encoding,
      replacing: try? check.perform().get().bytes,
      former: place.lastRights)
    note(.saveBegan(write))
    return write
  }

  /// Ends a save that is no longer `isWriting`, and gives it if it succeeded. Its fault is for whoever asked for it.
  package func finishSaving() -> FileWrite? {
    guard case .saving(let write) = state.work, write.isDone else { return nil }
    note(.saveEnded)
    guard (try? write.perform()) == true else { return nil }
    if write.encoding != encoding {
      encoding = write.encoding
      namedCharset = encoding == .windows1252 ? encoding.charset : encoding.neededName
    }
    wanted = nil
    place.holdFile()
    return write
  }

  private func makeCheck(for reason: FileCheck.Reason, attempt: Int = 0, saved: Rope, live: Rope) -> FileCheck {
    var decoding = Decoding(named: namedCharset)
    decoding.last = (encoding, saved, live)
    return FileCheck(of: place.path, for: reason, attempt: attempt, as: decoding, use: place.use)
  }

  /// A name ends once the file has a mark that speaks for it, or has been converted.
  private func adopt(_ found: FileEncoding) {
    encoding = found
    if wanted == found { wanted = nil }
    if found.charset.isUTF32 {
      namedCharset = found.charset
      return
    }
    if found.charset != namedCharset || (found.isUTF16 && found.hasByteOrderMark) { namedCharset = nil }
  }

  private func note(_ event: FileState.Event) { state = state.after(event) }
}
