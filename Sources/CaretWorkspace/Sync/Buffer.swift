import CaretRebase

/// All of a buffer that an operation can change, but for its views.
struct BufferState {
  var backlog: Backlog
  var sync = SyncState.inStep
  var holding: Holding
  var offerCount = 0
  var acknowledgedAtLastCut: Int?
  /// Conflicts that the client may have met under an old version, each with the count of changes sent before it.
  var recentConflicts: [(after: Int, conflict: Merge.Conflict)] = []
}

/// One client's copy of a document, as far as the daemon knows it, and that client's views of it.
package final class Buffer {
  package static let viewLimit = 1000

  /// How the client spelled the document's name.
  package let uri: String
  package let client: Client
  package let document: Document
  /// Counts the document's buffers in the order that they began, from zero.
  package let serial: Int
  package private(set) var views: [View] = [] { didSet { document.noteChange() } }
  var own: BufferState { didSet { document.noteChange() } }
  let joinedAt: Int
  /// For a stand-in's copy, the buffer that it stands for.
  private var standsFor: Buffer?

  /// Joins `document`. Call `open` next.
  package init(of document: Document, uri: String, client: Client) {
    (self.document, self.uri, self.client, serial) = (document, uri, client, document.bufferCount)
    own = BufferState(backlog: Backlog(text: document.text, version: 0), holding: Holding(in: client.encoding.unit))
    joinedAt = document.revision
    document.bufferCount += 1
    document.buffers.append(self)
  }

  init(copying other: Buffer, in document: Document) {
    (self.document, uri, client, serial) = (document, other.uri, other.client, other.serial)
    (own, joinedAt, standsFor) = (other.own, other.joinedAt, other)
    views = other.views.map { View(copying: $0, in: self) }
  }

  /// What its events name.
  var original: Buffer { standsFor ?? self }
  package var holding: Holding { own.holding }
  package var form: BufferForm { own.holding.form }
  var state: SyncState { own.sync }
  var backlog: Backlog {
    _read { yield own.backlog }
    _modify { yield &own.backlog }
  }

  package var isOpen: Bool { document.buffers.contains { $0 === self } }
  /// What its selections are measured in. They never lie inside a CRLF.
  package var encoding: PositionEncoding {
    PositionEncoding(client.encoding.unit, lineEnds: form.crIsText ? .lfAndCRLF : .any)
  }
  /// The text that the client is last known to have had, and the count of changes that it will have applied.
  package var progress: (seen: Rope, sent: Int) { (backlog.seen, backlog.sent) }
  /// How many changes the client is known to have applied.
  package var acknowledged: Int { backlog.acknowledged }
  package var isOutOfSync: Bool { state.isOutOfSync }
  package var isReopening: Bool { state.isReopening }
  /// The last that the client sent.
  package var version: Int { backlog.version }
  package var author: Author { Author(client, buffer: serial) }

  /// Whether the client will have the document's text by the time it reads what is sent now.
  package var seesPresentText: Bool { !client.takesOffers || (backlog.isCaughtUp && !isHoldingReport) }

  /// Starts afresh from the client's `text`, and sends what that lacks of the document.
  ///
  /// - Parameter given: that text as the client gave it. If it would be shown otherwise, the client is told.
  package func open(text: Rope, given: ArraySlice<UInt8>? = nil, version: Int, holding: Holding) -> [Event] {
    let isCurrent = text == document.text
    backlog = Backlog(text: isCurrent ? document.text : text, version: version)
    own.holding = holding
    own.recentConflicts = []
    advance(.opened)
    for view in views { view.bufferDidOpen() }
    return (given.map(correct) ?? []) + (isCurrent ? [] : catchUp(from: text, cause: .opening)) + [.opened(original)]
  }

  /// The client is opening the document again with a text of its own. `open` or `abandonReopening` must follow.
  package func beginReopening() { advance(.reopeningBegan) }

  /// Goes on as before the reopening, and sends what the client missed meanwhile. Only the file can have changed that.
  package func abandonReopening() -> [Event] {
    advance(.reopeningFailed)
    return backlog.latest == document.text ? [] : catchUp(from: backlog.latest, cause: .disk)
  }

  /// The view of that name, which starts at first use.
  package func view(named name: String) throws(WorkspaceError) -> View {
    if let view = views.first(where: { $0.name == name }) { return view }
    guard views.count < Self.viewLimit else { throw .tooMany("views of a document", limit: Self.viewLimit) }
    let view = View(name: name, serial: document.viewCount, buffer: self)
    views.append(view)
    document.viewCount += 1
    return view
  }

  /// Takes back the start of a view that nobody has heard of.
  package func withdraw(_ view: View) {
    views.removeAll { $0 === view }
    if view.serial == document.viewCount - 1 { document.viewCount -= 1 }
  }

  package func close(_ view: View) -> [Event] {
    views.removeAll { $0 === view }
    return [.viewClosed(view)]
  }

  /// The text that the client had after applying that many changes; with nil, the document's.
  package func viewpoint(applied: Int?) throws(WorkspaceError) -> Viewpoint {
    if let report = state.offer?.report { return Viewpoint(text: report.text, backlog: nil, current: document.text) }
    if !client.takesOffers {
      guard let applied else { return Viewpoint(text: document.text, backlog: nil, current: document.text) }
      try backlog.acknowledge(applied)
    }
    return Viewpoint(text: backlog.seen, backlog: backlog, current: document.text)
  }

  /// A client's text with the document's line ends, if the client sees others.
  package func adopting(_ text: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    text.isEmpty || document.lineEnding == nil
      ? text : form.adopted(text, usual: document.lineEnding, madeFrom: document.text)
  }

  func advance(_ input: SyncState.Input) { own.sync = state.after(input) }

  private func correct(_ given: ArraySlice<UInt8>) -> [Event] {
    guard !client.takesOffers, form.lineEnd != nil, form.lineEnd != .lf || given.contains(.cr),
      case let shown = form.shown(backlog.seen.bytes[...]), shown != given
    else { return [] }
    let change = TextChange(from: Rope(given), to: shown)
    backlog.send(TextChange(EditList(), in: backlog.seen), cause: .opening)
    return [.edits(original, Delivery(change, as: change.addressableEdits, to: BufferForm()), .opening)]
  }

  private func catchUp(from text: Rope, cause: Cause) -> [Event] {
    let change = TextChange(from: text, to: document.text.bytes[...])
    var events: [Event] = []
    send(change, as: change.addressableEdits, cause: cause, adding: &events)
    return events
  }
}

/// The text that a client was looking at when it sent a message.
package struct Viewpoint {
  package let text: Rope
  let backlog: Backlog?
  let current: Rope

  package var isCurrent: Bool { text.isIdentical(to: current) || backlog?.isCaughtUp == true }

  /// Where selections of `text` lie in the document's present text.
  package func catchUp(_ selections: [Selection]) -> [Selection] {
    if isCurrent { return selections }
    return backlog?.catchUp(selections) ?? selections.map(TextChange(from: text, to: current.bytes[...]).carry)
  }
}
