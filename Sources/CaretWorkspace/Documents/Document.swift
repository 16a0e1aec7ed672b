import CaretEditing
import CaretText

/// All of a document that an operation can change, but for its buffers and views.
struct DocumentState: Sendable {
  var text: Rope
  var revision = 0
  var history = History()
  var ledger = Ledger()
  var review = Review()
  /// The revision at which the file was last seen.
  var fileSeenAt = 0
  /// The line end that it had last, for while it is one line.
  var formerLineEnding: LineEnding?
}

/// One text, shared by all who have it open.
package final class Document {
  package let id: DocumentID
  /// The same for every spelling of its URI.
  package internal(set) var location: Location
  var state: DocumentState { didSet { noteChange() } }
  package internal(set) var buffers: [Buffer] = [] { didSet { noteChange() } }
  var readers: [ClientID: Reader] = [:]
  /// How many it has had, which gives each new one its serial.
  var bufferCount = 0
  var viewCount = 0
  let clock: () -> Int
  let usage: Usage
  /// Rises whenever it, a buffer or a view changes, so that a `StandIn` knows if it was overtaken.
  private(set) var changeCount = 0
  /// For a stand-in's copy, the document that it stands for.
  private var standsFor: Document?

  init(id: DocumentID, location: Location, text: Rope, usage: Usage, clock: @escaping () -> Int) {
    self.id = id
    self.location = location
    state = DocumentState(text: text)
    self.usage = usage
    self.clock = clock
  }

  convenience init(copying other: Document) {
    self.init(id: other.id, location: other.location, text: other.text, usage: other.usage.copy, clock: other.clock)
    (state, readers, standsFor) = (other.state, other.readers, other)
    buffers = other.buffers.map { Buffer(copying: $0, in: self) }
  }

  /// What its events name.
  var original: Document { standsFor ?? self }
  package var text: Rope { state.text }
  package var revision: Int { state.revision }
  var history: History { state.history }
  var formerLineEnding: LineEnding? { state.formerLineEnding }
  package internal(set) var review: Review {
    get { state.review }
    set { state.review = newValue }
  }

  func noteChange() { changeCount += 1 }

  /// Whether the limit on all documents together could stop this one from growing to its own.
  var isShortOfRoom: Bool { usage.room < documentSizeLimit }

  func checkRoom(forGrowth growth: Int) throws(WorkspaceError) {
    guard text.count + growth <= documentSizeLimit else { throw .documentTooLarge }
    guard growth <= max(usage.room, Usage.longestTyping) else { throw .workspaceFull(limit: usage.limit) }
  }

  var isHeld = false
  package var isOpen: Bool { !buffers.isEmpty || isHeld }
  package var snapshot: Snapshot { Snapshot(text: text, revision: revision) }
  package var views: [View] { buffers.flatMap(\.views) }

  /// What a line end from a client with `eol` becomes; nil if the document never had one.
  package var lineEnding: LineEnding? { text.usualLineEnding ?? formerLineEnding }

  /// For a text that has no line end yet.
  package func assume(_ lineEnding: LineEnding) { state.formerLineEnding = lineEnding }

  /// Gives every line that the client sees that end. It makes no hunk.
  package func convertLineEnds(to ending: LineEnding, as form: BufferForm, by author: Author) throws(WorkspaceError)
    -> [Event]
  {
    let converted = form.stored(BufferForm(lineEnd: .lf, crIsText: form.crIsText).shown(text.bytes[...]), usual: ending)
    let events = try commit(TextChange(from: text, to: converted).edits, by: author, label: "save")
    assume(ending)
    return events
  }

  /// The one path by which the text changes. It records a `Commit`, and carries every buffer and view along.
  func commit(_ transaction: Transaction) throws(WorkspaceError) -> [Event] {
    let change = transaction.change
    precondition(change.before.count == text.count, "a change of another text")
    try checkRoom(forGrowth: change.after.count - text.count)
    guard !change.changesNothing else { return [] }
    let (before, earlierReview) = (snapshot, review)
    let commit = Commit(
      change, revision: revision + 1, author: transaction.author, cause: transaction.cause, time: clock())
    usage.bytes += change.after.count - text.count
    review = transaction.review ?? review.following(edit: change)
    (state.text, state.revision) = (change.after, commit.revision)
    state.formerLineEnding = change.lostLineEnding ?? formerLineEnding
    state.history.record(commit)
    if transaction.cause != .disk && transaction.cause != .discard {
      state.ledger.record(commit, from: before, to: snapshot)
      settleEndings(after: transaction, earlier: earlierReview)
    }

    var events: [Event] = []
    let addressable = transaction.addressable ?? change.addressableEdits
    for buffer in buffers { buffer.follow(transaction, as: addressable, adding: &events) }
    for buffer in buffers {
      for view in buffer.views { view.follow(transaction, adding: &events) }
    }
    events.append(.committed(original, commit, change))
    return events
  }

  /// Commits edits that the daemon makes at a client's wish. That client is told of them like any other.
  package func commit(_ edits: EditList, by author: Author, label: String) throws(WorkspaceError) -> [Event] {
    try commit(Transaction(change: TextChange(edits, in: text), author: author, cause: .replacement(label: label)))
  }
}

/// A change on its way into a document.
struct Transaction {
  var change: TextChange
  var author: Author?
  var cause: Cause
  /// For a text that came whole: the way by which lost selections may return.
  var recall: Recall?
  /// The change's `addressableEdits`, if they were made ahead.
  var addressable: EditList?
  /// The hunks afterwards, if the change does more than carry them along.
  var review: Review?
  /// For a command: whether it moved the selections of its view, which has made the change already.
  var movedOwnSelections = false

  func isTyping(in buffer: Buffer) -> Bool { cause == .typing && author?.buffer == buffer.serial }
  func isCommand(of view: View) -> Bool { cause == .command && author?.view == view.serial }
}

/// A text, and the revision of a document that had it, if one did.
package struct Snapshot: Sendable {
  package var text: Rope
  package var revision: Int?

  package init(text: Rope, revision: Int? = nil) {
    self.text = text
    self.revision = revision
  }
}
