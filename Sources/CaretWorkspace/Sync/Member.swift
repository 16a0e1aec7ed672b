import CaretRebase

/// One client's opening of a document: its buffer as far as the daemon knows it, and its views.
package final class Member {
  package static let viewLimit = 1000

  /// The most conflicts that are kept for sending again.
  private static let conflictLimit = 256

  /// How the client spelled the document's name.
  package let uri: String
  package let client: ClientID
  package let encoding: PositionEncoding
  package let document: Document
  /// If set, the client sees every line end as this one.
  package private(set) var lineEnding: LineEnding?
  package internal(set) var sync: SyncState
  /// Set for a stock LSP client, which is asked to apply edits and may not.
  package internal(set) var stock: StockSync?
  /// After a change that could not be read, only a full text or a new opening is taken.
  package var isOutOfSync = false
  /// True while a new opening's text is merged in. The client hears nothing then, and catches up in `open`.
  package var isReopening = false
  package private(set) var views: [View] = []

  let joinedAt: Int
  /// Conflicts that the client may have met under an old version, each with the count of changes sent before it.
  private var recentConflicts: [(after: Int, conflict: Merge.Conflict)] = []

  /// Joins `document`. Call `open` next.
  package init(of document: Document, uri: String, client: ClientID, encoding: PositionEncoding) {
    (self.document, self.uri, self.client, self.encoding) = (document, uri, client, encoding)
    sync = SyncState(text: document.text, version: 0)
    joinedAt = document.revision
    document.members.append(self)
  }

  /// Starts afresh from the client's `buffer`, and sends what it lacks of the document.
  package func open(buffer: Rope, version: Int, lineEnding: LineEnding?, isStock: Bool) {
    let isCurrent = buffer == document.text
    sync = SyncState(text: isCurrent ? document.text : buffer, version: version)
    (self.lineEnding, stock, isOutOfSync) = (lineEnding, isStock ? StockSync() : nil, false)
    recentConflicts = []
    if !isCurrent {
      let change = TextChange(from: buffer, to: document.text.bytes[...])
      hear(of: change, as: change.addressableEdits, from: .replacement(source: "editor"))
    }
  }

  /// Tells the client of conflicts, and again if it turns out to have dropped the change that they came with.
  package func report(_ conflicts: [Merge.Conflict]) {
    guard !conflicts.isEmpty && !isReopening else { return }
    if stock == nil {
      recentConflicts = (recentConflicts + conflicts.map { (sync.sent, $0) }).suffix(Self.conflictLimit)
    }
    document.workspace.observer(.conflicts(self, conflicts))
  }

  /// The view of that name, which starts at first use.
  package func view(named name: String) throws(WorkspaceError) -> View {
    if let view = views.first(where: { $0.name == name }) { return view }
    guard views.count < Self.viewLimit else { throw .tooMany("views of a document", limit: Self.viewLimit) }
    views.append(View(name: name, serial: document.viewCount, member: self))
    document.viewCount += 1
    return views[views.count - 1]
  }

  package func close(_ view: View) {
    views.removeAll { $0 === view }
    document.workspace.observer(.viewClosed(view))
  }

  /// The text that the client had after applying that many changes; with nil, the document's.
  package func viewpoint(applied: Int?) throws(WorkspaceError) -> Viewpoint {
    if stock != nil {
      return Viewpoint(
        text: stock?.reported ?? sync.seen, sync: stock?.reported == nil ? sync : nil, current: document.text)
    }
    guard let applied else { return Viewpoint(text: document.text, sync: nil, current: document.text) }
    try sync.acknowledge(applied)
    return Viewpoint(text: sync.seen, sync: sync, current: document.text)
  }

  /// A client's text with the document's line ends, if the client sees others.
  package func adopting(_ text: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    lineEnding.flatMap { _ in document.lineEnding?.applied(to: text) } ?? text
  }

  /// Edits as the client can apply them.
  func presenting(_ change: TextChange, as addressable: EditList? = nil) -> EditList {
    let edits = addressable ?? change.addressableEdits
    return lineEnding.map { edits.seen(withLineEnds: $0, in: change.before) } ?? edits
  }

  /// Commits the client's own change of `sync.seen`, and sends again what that made it drop.
  package func receive(_ change: TextChange, version: Int, recall: Recall? = nil) throws(WorkspaceError) {
    guard document.text.count + change.edits.growth <= documentSizeLimit else { throw .documentTooLarge }
    let wasCaughtUp = sync.isCaughtUp
    recentConflicts.removeAll { [sync] in $0.after <= sync.acknowledged }
    var next = sync
    let transformed = next.receive(change, version: version)
    guard transformed.after.count <= documentSizeLimit else { throw .documentTooLarge }
    (sync, isOutOfSync) = (next, false)
    try document.commit(transformed, from: .editor(self), recall: wasCaughtUp ? recall : nil)
    guard let (missing, source) = sync.missing else { return }
    let edits = missing.changesNothing ? EditList() : presenting(missing)
    if edits.isEmpty { sync.dropInvisibleStep() } else { announce(edits, before: missing.before, source: source) }
    for view in views { document.workspace.observer(.selections(view, isKnown: false)) }
    let dropped = recentConflicts.map(\.conflict)
    recentConflicts = []
    report(dropped)
  }

  func hear(of change: TextChange, as addressable: EditList, from origin: Origin) {
    for index in recentConflicts.indices {
      recentConflicts[index].conflict.range = change.carry(Selection(recentConflicts[index].conflict.range)).range
    }
    if case .editor(let editor) = origin, editor === self { return }
    guard !isReopening else { return }
    let edits = presenting(change, as: addressable)
    // A stock client's steps are not counted by it, and one that is in flight must stay as it was sent.
    if edits.isEmpty && stock == nil { return sync.absorb(change) }
    sync.send(change, source: origin.source)
    announce(edits, before: change.before, source: origin.source)
  }

  private func announce(_ edits: EditList, before: Rope, source: String) {
    document.workspace.observer(stock == nil ? .edits(self, edits, before: before, source: source) : .fellBehind(self))
  }
}

/// The text that a client was looking at when it sent a message.
package struct Viewpoint {
  package let text: Rope
  let sync: SyncState?
  let current: Rope

  package var isCurrent: Bool { text.isIdentical(to: current) || sync?.isCaughtUp == true }

  /// Where selections of `text` lie in the document's present text.
  package func catchUp(_ selections: [Selection]) -> [Selection] {
    if isCurrent { return selections }
    return sync?.catchUp(selections) ?? selections.map(TextChange(from: text, to: current.bytes[...]).carry)
  }
}
