import CaretText
import Testing

@testable import CaretWorkspace

/// One document in a workspace whose clock goes on by `tick` whenever it is read.
struct Desk {
  let workspace: Workspace
  let document: Document

  init(_ text: String, tick: Int = 1000) {
    var time = 0
    workspace = Workspace {
      time += tick
      return time
    }
    document = workspace.create(at: Location("x:a"), text: Rope(text))
  }

  /// Opens the document for a new client of that name.
  func open(_ name: String, takesOffers: Bool = false) -> Buffer {
    let client = Client(id: document.bufferCount + 1, name: name, takesOffers: takesOffers)
    let buffer = Buffer(of: document, uri: "x:a", client: client)
    #expect(buffer.open(text: document.text, version: 0, holding: buffer.holding).summary == ["opened \(name)"])
    return buffer
  }

  @discardableResult func replace(with text: String, cause: Cause = .replacement(label: "tool")) throws -> [Event] {
    try document.commit(document.replacement(with: ArraySlice(text.utf8)).prepared(), by: nil, cause: cause).events
  }

  /// Another program writes the file.
  @discardableResult func write(_ text: String, parent: FileChange.Parent = .guessed, by author: Author? = nil) throws
    -> [Event]
  {
    try document.fileChanged(to: ArraySlice(text.utf8), parent: parent, by: author).change.map {
      try document.commit($0.prepared()).events
    } ?? []
  }
}

extension ContentChange {
  /// Inserts `text` in the first line; with no `character`, it is the whole text.
  init(_ text: String, at character: Int? = nil) {
    let place = character.map { Position(line: 0, character: $0) }
    self.init(place.map { .range(start: $0, end: $0) } ?? .whole, text: ArraySlice(text.utf8))
  }
}

extension Buffer {
  @discardableResult func type(_ text: String, at character: Int?, applied: Int? = nil) throws -> [Event] {
    let changes = [ContentChange(text, at: character)]
    try admit(changes)
    if client.takesOffers { return try receiveAmidOffers(changes, version: version + 1) }
    return try commit(report(changes, applied: applied).prepared(), version: version + 1)
  }

  fileprivate var name: String { client.name ?? "" }
}

extension [Event] {
  /// What happened, and to whom. Edits are shown by the text that they lead to.
  var summary: [String] {
    map { event in
      switch event {
      case .committed(_, let commit, _): "committed \(commit.revision)"
      case .reviewed: "reviewed"
      case .saved, .fileHolds: "fileHolds"
      case .documentClosed: "documentClosed"
      case .moved(_, let old): "moved from \(old.uri)"
      case .fileRenamed(_, let new): "fileRenamed to \(new.uri)"
      case .opened(let buffer): "opened \(buffer.name)"
      case .closed(let buffer): "closed \(buffer.name)"
      case .edits(let buffer, let delivery, let cause):
        "edits \(buffer.name) \(cause.label): \(delivery.before.applying(delivery.shown).string)"
      case .piece(let buffer, _, let cause): "piece \(buffer.name) \(cause.label)"
      case .offered(let buffer, let edits, let before, let number):
        "offer \(number) \(buffer.name): \(before.applying(edits).string)"
      case .reported(let buffer): "reported \(buffer.name)"
      case .outOfSync(let buffer): "outOfSync \(buffer.name)"
      case .conflicts(let buffer, let conflicts): "conflicts \(buffer.name) \(conflicts.count)"
      case .selections(let view, let isKnown): "selections \(view.name)\(isKnown ? " known" : "")"
      case .display(let view, .viewport): "viewport \(view.name)"
      case .display(let view, .reveal(let reveal)): "reveal \(view.name) \(reveal.cause)"
      case .viewClosed(let view): "viewClosed \(view.name)"
      }
    }
  }
}
