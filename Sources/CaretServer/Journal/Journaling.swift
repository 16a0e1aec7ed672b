import CaretClosedFiles
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// Tells the journal what happens to each file document.
final class Journaling: Listener {
  /// A document that is being recorded.
  private struct Track {
    let document: Document
    var path: FilePath
    /// What the journal takes the file to hold.
    var base: Rope?
    /// Whether a client has died on it with unsaved changes, since it was last saved.
    var wasAbandoned = false
    /// Set once the file is renamed: the name that the document still has, and would be saved under.
    var formerPath: FilePath?
    /// The file's mode, and when that was last looked at.
    var mode: (permissions: UInt32?, time: Int)?
    /// The generation of its hunks when they were last stored; nil until it has got its earlier ones.
    var hunksStored: (generation: Int, areAny: Bool)?
  }

  /// How long it rests after a fault, in milliseconds.
  private static let retryPause = 2000
  /// How often a file's mode is looked at while it changes.
  private static let modePause = 50

  let link: JournalLink
  private unowned let server: Server
  private var tracks: [DocumentID: Track] = [:]
  /// With the reason, as `caret/status` gives it.
  private var leftOut: [DocumentID: String] = [:]
  private var retry: Scheduler.Timer?

  init(server: Server) {
    self.server = server
    link = JournalLink(server: server)
  }

  /// A client is about to open the document under that URI. See `Secrets.admit`.
  func admit(_ document: Document, as uri: String, isOptedOut: Bool? = nil) {
    server.secrets.admit(document, as: uri, isOptedOut: isOptedOut)
    if FileURI.path(of: uri) == nil {
      leaveOut(document, because: "noFile")
    } else if let reason = server.secrets[document]?.rawValue ?? (link.enabledSettings() == nil ? "off" : nil) {
      leaveOut(document, because: reason)
    }
  }

  /// Records no more of it until it closes.
  func leaveOut(_ document: Document, because reason: String) {
    leftOut[document.id] = reason
    end(document, keepingUnsaved: tracks[document.id]?.wasAbandoned == true)
  }

  /// What the journal knows the document's file as; nil if it is not being recorded.
  func path(of document: Document) -> FilePath? { tracks[document.id]?.path }

  /// Nil if it is being recorded.
  func whyNotRecording(_ document: Document) -> String? {
    leftOut[document.id] ?? (link.isInterrupted ? "fault" : tracks[document.id] == nil ? "off" : nil)
  }

  /// An editor has opened the document with a buffer that had every change of those times, and has gone on from there.
  func resume(_ document: Document, after times: ClosedRange<Int>) {
    if tracks[document.id] != nil { link.add(.resumed(times), of: document) }
  }

  func hear(_ events: [Event]) {
    for event in events {
      switch event {
      case .opened(let buffer):
        if tracks[buffer.document.id] == nil { begin(buffer.document, by: buffer.client.name) }
        link.tellOfFault(server.connection(of: buffer))
      case .committed(let document, let commit, _):
        record(commit, of: document)
        if tracks[document.id]?.hunksStored?.generation != document.review.generation { storeHunks(of: document) }
      case .reviewed(let document): storeHunks(of: document)
      case .fileHolds(let document):
        returnToFormerName(document)
        recordFile(of: document)
        if tracks[document.id] != nil && !document.hasUnsavedLayers { link.add(.saved, of: document) }
        // A save makes the end of a hunk final.
        storeHunks(of: document)
      case .moved(let document, _):
        end(document, keepingUnsaved: false)
        admit(document, as: document.location.uri)
        begin(document, by: nil)
        beginStoringHunks(of: document, hadAny: false)
      case .fileRenamed(let document, let location): follow(document, to: location)
      case .closed(let buffer) where server.connection(of: buffer)?.hasDied == true:
        guard buffer.document.hasUnsavedChanges && tracks[buffer.document.id] != nil else { continue }
        tracks[buffer.document.id]?.wasAbandoned = true
        link.add(.left, of: buffer.document)
      case .documentClosed(let document):
        returnToFormerName(document)
        storeHunks(of: document, isClosing: true)
        end(document, keepingUnsaved: tracks[document.id]?.wasAbandoned == true)
        leftOut[document.id] = nil
      default: break
      }
    }
  }

  /// The document has got the hunks that its file had, so that its own may take their place.
  func beginStoringHunks(of document: Document, hadAny: Bool) {
    tracks[document.id]?.hunksStored = (document.review.generation, hadAny)
    storeHunks(of: document)
  }

  /// Each time takes a copy of the text.
  private func storeHunks(of document: Document, isClosing: Bool = false) {
    guard let stored = tracks[document.id]?.hunksStored else { return }
    let hunks = document.hunksToKeep(isClosing: isClosing)
    tracks[document.id]?.hunksStored = (document.review.generation, hunks != nil)
    if stored.areAny || hunks != nil {
      link.add(.hunks { StoredHunks(KeptHunks(joining: hunks?() ?? [])) }, of: document)
    }
  }

  private func recordFile(of document: Document) {
    guard let track = tracks[document.id] else { return }
    let base = document.saved?.text ?? track.base ?? Rope()
    if track.base?.isIdentical(to: base) != true {
      tracks[document.id]?.base = base
      let rights = server.lookout.remoteRights(of: track.path)
      link.add(.fileHolds(base, server.files[document]?.file.encoding, remoteRights: rights), of: document)
    }
    if base.isIdentical(to: document.text) { tracks[document.id]?.wasAbandoned = false }
  }

  private func follow(_ document: Document, to location: Location) {
    server.secrets.admit(document, as: location.uri, isOptedOut: nil)
    guard tracks[document.id] != nil, let path = FileURI.path(of: location.uri).map(server.lookout.canonical) else {
      return
    }
    tracks[document.id]?.path = path
    tracks[document.id]?.formerPath = FileURI.path(of: document.location.uri)
    link.add(.renamed(to: path), of: document)
    guard let secrecy = server.secrets[document] else { return }
    link.add(.forgotten, of: document)
    leaveOut(document, because: secrecy.rawValue)
  }

  /// A document that has not followed a rename is recorded under its own name again, once that names a file.
  private func returnToFormerName(_ document: Document) {
    guard let track = tracks[document.id], let former = track.formerPath, server.lookout.stamp(of: former) != nil else {
      return
    }
    if former != track.path {
      link.add(server.lookout.stamp(of: track.path) == nil ? .renamed(to: former) : .copied(to: former), of: document)
    }
    begin(document, by: nil)
  }

  private func begin(_ document: Document, by author: String?, at renamed: FilePath? = nil) {
    guard link.journal != nil, leftOut[document.id] == nil else { return }
    guard let path = renamed ?? FileURI.path(of: document.location.uri), fits(document)
    else { return }
    let earlier = tracks[document.id]
    tracks[document.id] = Track(
      document: document, path: path, wasAbandoned: earlier?.wasAbandoned == true,
      formerPath: renamed == nil ? nil : earlier?.formerPath, hunksStored: earlier?.hunksStored)
    let origin = dated(.opening(by: author, time: server.scheduler.date()), for: document)
    link.add(.opened(path, text: document.text, origin), of: document)
    recordFile(of: document)
  }

  private func record(_ commit: Commit, of document: Document) {
    noticeMode(of: document, evenIfJustDone: commit.cause == .disk)
    guard let path = tracks[document.id]?.path, fits(document) else { return }
    let origin = dated(JournalEntry.Origin(commit), for: document)
    link.add(.changed(commit.edits, to: document.text, origin), of: document, at: path)
    if link.isInterrupted && retry == nil {
      retry = server.scheduler.after(milliseconds: Self.retryPause) { [unowned self] in beginAgain() }
    }
  }

  private func dated(_ origin: JournalEntry.Origin, for document: Document) -> JournalEntry.Origin {
    var origin = origin
    origin.encoding = server.files[document].map { $0.file.wanted ?? $0.file.encoding }
    return origin
  }

  /// A file may become secret while it is open.
  func noticeMode(of document: Document, evenIfJustDone: Bool) {
    let now = server.scheduler.now
    guard let track = tracks[document.id],
      evenIfJustDone || track.mode.map({ now - $0.time >= Self.modePause }) ?? true
    else { return }
    let permissions = server.lookout.status(of: track.path)?.permissions
    tracks[document.id]?.mode = (permissions, now)
    guard permissions != nil && permissions != track.mode?.permissions else { return }
    guard !server.lookout.needsThread(for: track.path) || server.lookout.isPrivate(track.path) != nil else {
      tracks[document.id]?.mode = nil
      return link.held.begin(of: document, at: track.path)
    }
    admit(document, as: document.location.uri)
  }

  private func beginAgain() {
    retry = nil
    link.isInterrupted = false
    for track in tracks.values { begin(track.document, by: nil, at: track.path) }
  }

  private func end(_ document: Document, keepingUnsaved: Bool) {
    guard tracks.removeValue(forKey: document.id) != nil else { return }
    link.add(.closed(keepingUnsaved: keepingUnsaved), of: document)
  }

  /// A text that is too long is left out, and its clients are told.
  private func fits(_ document: Document) -> Bool {
    guard let longest = link.journal?.settings.longestText, document.text.count > longest else { return true }
    end(document, keepingUnsaved: true)
    leftOut[document.id] = "tooLarge"
    for buffer in document.buffers {
      server.connection(of: buffer)?.warn("\(buffer.uri) is over \(longest >> 10) KiB, so the journal leaves it out")
    }
    return false
  }
}
