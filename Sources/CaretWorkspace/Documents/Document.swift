import CaretEditing
import CaretText

/// One text, shared by all who have it open.
package final class Document {
  package let id: DocumentID
  /// The same for every spelling of its URI.
  package internal(set) var location: Location
  package private(set) var text: Rope {
    didSet { usage.bytes += text.count - oldValue.count }
  }
  package private(set) var revision = 0 { didSet { noteChange() } }
  package internal(set) var buffers: [Buffer] = [] { didSet { noteChange() } }
  /// What the file held when it was last seen; nil if there is no file.
  package internal(set) var saved: Snapshot? {
    get { lastSaved }
    set {
      lastSaved = newValue
      unsavedAuthors.fileHolds(revision: saved?.revision, opener: buffers.first?.client.id)
      savedThrough = saved?.revision ?? savedThrough
      if let revision = saved?.revision { endings.removeAll { $0.revision <= revision } }
      if saved?.revision != nil { departures = FileDepartures() }
      // An editor that is behind may reload what another has saved.
      if saved?.revision == revision { for buffer in buffers { buffer.backlog.noteDiskChange(to: text) } }
    }
  }
  package internal(set) var review = Review() { didSet { noteChange() } }

  private var lastSaved: Snapshot?
  private(set) var history = History()
  var unsavedAuthors = UnsavedAuthors() { didSet { noteChange() } }
  var departures = FileDepartures()
  /// Oldest first.
  var endings: [Ending] = [] { didSet { noteChange() } }
  /// The last revision that the file is known to have held.
  private(set) var savedThrough = 0
  var readers: [ClientID: Reader] = [:]
  /// The revision at which the file was last seen.
  var savedAt = 0
  var filePast = FilePast()
  /// How many it has had, which gives each new one its serial.
  var bufferCount = 0
  var viewCount = 0
  /// The line end that it had last, for while it is one line.
  private(set) var formerLineEnding: LineEnding?
  let clock: () -> Int
  private let usage: Usage
  /// Rises with every operation that changes it, a buffer or a view, so that a `StandIn` knows if it was overtaken.
  private(set) var changeCount = 0

  init(id: DocumentID, location: Location, text: Rope, usage: Usage, clock: @escaping () -> Int) {
    self.id = id
    self.location = location
    self.text = text
    self.usage = usage
    self.clock = clock
  }

  convenience init(copying other: Document) {
    self.init(id: other.id, location: other.location, text: other.text, usage: other.usage.copy, clock: other.clock)
    assume(other)
    readers = other.readers
    buffers = other.buffers.map { Buffer(copying: $0, in: self) }
  }

  /// Takes over all that an operation can change, but for the buffers.
  func assume(_ other: Document) {
    text = other.text
    revision = other.revision
    lastSaved = other.lastSaved
    review = other.review
    history = other.history
    unsavedAuthors = other.unsavedAuthors
    departures = other.departures
    endings = other.endings
    savedThrough = other.savedThrough
    savedAt = other.savedAt
    filePast = other.filePast
    formerLineEnding = other.formerLineEnding
  }

  func noteChange() { changeCount += 1 }

  /// Whether the limit on all documents together could stop this one from growing to its own.
  var isShortOfRoom: Bool { usage.room < documentSizeLimit }

  func checkRoom(forGrowth growth: Int) throws(WorkspaceError) {
    guard text.count + growth <= documentSizeLimit else { throw .documentTooLarge }
    guard growth <= max(usage.room, Usage.longestTyping) else { throw .workspaceFull(limit: usage.limit) }
  }

  package var isOpen: Bool { !buffers.isEmpty }
  package var snapshot: Snapshot { Snapshot(text: text, revision: revision) }
  package var views: [View] { buffers.flatMap(\.views) }

  /// What a line end from a client with `eol` becomes; nil if the document never had one.
  package var lineEnding: LineEnding? { text.usualLineEnding ?? formerLineEnding }

  /// The one path by which the text changes. It records a `Commit`, and carries every buffer and view along.
  func commit(_ transaction: Transaction) throws(WorkspaceError) -> [Event] {
    let change = transaction.change
    precondition(change.before.count == text.count, "a change of another text")
    try checkRoom(forGrowth: change.after.count - text.count)
    guard !change.changesNothing else { return [] }
    let earlierReview = review
    review = transaction.review ?? review.following(change)
    text = change.after
    revision += 1
    formerLineEnding = change.lostLineEnding ?? formerLineEnding
    let commit = Commit(change, revision: revision, author: transaction.author, cause: transaction.cause, time: clock())
    let forgotten = history.record(commit)
    unsavedAuthors.record(commit)
    unsavedAuthors.forget(forgotten) { History.text(before: history.commits[...], endingIn: text) }
    settleEndings(after: transaction, earlier: earlierReview)

    var events: [Event] = []
    let addressable = transaction.addressable ?? change.addressableEdits
    for buffer in buffers { buffer.follow(transaction, as: addressable, adding: &events) }
    for buffer in buffers {
      for view in buffer.views { view.follow(transaction, adding: &events) }
    }
    events.append(.committed(self, commit, change))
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
