import CaretText

/// The open documents. It does no I/O, calls nobody back and is not thread-safe: one loop owns it, and hands on the
/// `Event`s that its operations return.
package final class Workspace {
  /// The most bytes that all documents together may hold.
  package static let sizeLimit = 1 << 30

  package private(set) var documents: [DocumentID: Document] = [:]

  private var ids: [Location: DocumentID] = [:]
  private var documentCount = 0
  private let usage: Usage
  private let clock: () -> Int

  /// `clock` gives the time of a commit, in milliseconds since 1970.
  package init(sizeLimit: Int = sizeLimit, clock: @escaping () -> Int) {
    usage = Usage(limit: sizeLimit)
    self.clock = clock
  }

  /// A document and its buffers hold each other.
  deinit { for document in documents.values { document.buffers = [] } }

  package func document(at location: Location) -> Document? { ids[location].flatMap { documents[$0] } }

  /// Ask before `create`, and as soon as the length is known.
  package func checkRoom(forDocumentOf bytes: Int) throws(WorkspaceError) {
    guard bytes <= max(0, usage.room) else { throw .workspaceFull(limit: usage.limit) }
  }

  /// A new document at revision 0. It lives until its last buffer closes. `location` must not be in use.
  package func create(at location: Location, text: Rope) -> Document {
    documentCount += 1
    let document = Document(
      id: DocumentID(number: documentCount), location: location, text: text, usage: usage, clock: clock)
    usage.bytes += text.count
    documents[document.id] = document
    ids[location] = document.id
    return document
  }

  /// Gives an open document another location, unless that is taken: the result is nil then.
  @discardableResult package func move(_ document: Document, to location: Location) -> Event? {
    guard ids[location] == nil, documents[document.id] != nil else { return nil }
    let event = Event.moved(document, from: document.location)
    ids[document.location] = nil
    ids[location] = document.id
    document.location = location
    return event
  }

  /// Closes the buffer and its views, and the document if that was its last.
  package func close(_ buffer: Buffer) -> [Event] {
    let document = buffer.document
    let events = buffer.views.flatMap(buffer.close) + [.closed(buffer)]
    document.buffers.removeAll { $0 === buffer }
    return events + closeIfUnused(document)
  }

  /// Keeps a document open with no buffer, or ends that.
  package func setHeld(_ isHeld: Bool, _ document: Document) -> [Event] {
    document.isHeld = isHeld
    return closeIfUnused(document)
  }

  private func closeIfUnused(_ document: Document) -> [Event] {
    guard !document.isOpen && documents[document.id] != nil else { return [] }
    usage.bytes -= document.text.count
    documents[document.id] = nil
    ids[document.location] = nil
    return [.documentClosed(document)]
  }

  /// Drops what was kept for a client that has left every document.
  package func forget(_ client: ClientID) {
    for document in documents.values { document.readers[client] = nil }
  }
}

/// Why the workspace refused something. It has changed nothing then.
package enum WorkspaceError: Error, Equatable {
  case unknownRevision(Int)
  /// The ledger no longer says who made which of the unsaved changes.
  case changesForgotten
  case documentTooLarge
  /// All documents together would be over that many bytes.
  case workspaceFull(limit: Int)
  /// `applied` lies outside the counts that the editor can have reached.
  case impossibleCount(possible: ClosedRange<Int>)
  /// The buffer of that URI takes only a whole text.
  case outOfSync(uri: String)
  /// The editor's text is not what the daemon takes it to be.
  case drift
  case tooMany(String, limit: Int)
}
