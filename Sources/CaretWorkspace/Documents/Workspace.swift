import CaretLayout
import CaretRebase

/// Names a client: one connection, or one part of an embedding app.
package typealias ClientID = Int

/// The open documents. It does no I/O and is not thread-safe: one loop owns it, and hears of what happens by `observer`.
package final class Workspace {
  /// Something that clients may need to be told, reported at the moment that it holds.
  package enum Event {
    /// Edits of `before` that the member's editor must apply.
    case edits(Member, EditList, before: Rope, source: String)
    /// A stock LSP client lags behind the document, and may be sent what it lacks.
    case fellBehind(Member)
    /// `isKnown` is true if the view's own client made the change, and needs no telling.
    case selections(View, isKnown: Bool)
    case display(View, Display.Event)
    case conflicts(Member, [Merge.Conflict])
    /// After all that a change of text caused.
    case committed(Document, TextChange, Origin)
    case viewClosed(View)
    case documentClosed(Document)
  }

  package private(set) var documents: [String: Document] = [:]
  package var observer: (Event) -> Void = { _ in }

  package init() {}

  /// A document and its members hold each other.
  deinit { for document in documents.values { document.members = [] } }

  /// A new document at revision 0. It lives until its last member leaves. `key` must not be in use.
  package func create(key: String, text: Rope) -> Document {
    let document = Document(key: key, text: text, workspace: self)
    documents[key] = document
    return document
  }

  /// Gives a document another key, unless that is taken.
  package func rename(_ document: Document, to key: String) {
    guard documents[key] == nil, documents.removeValue(forKey: document.key) != nil else { return }
    document.key = key
    documents[key] = document
  }

  package func leave(_ member: Member) {
    let document = member.document
    member.views.forEach(member.close)
    document.members.removeAll { $0 === member }
    guard document.members.isEmpty else { return }
    documents[document.key] = nil
    observer(.documentClosed(document))
  }

  /// Drops what was kept for a client that has left every document.
  package func forget(_ client: ClientID) {
    for document in documents.values { document.readers[client] = nil }
  }
}

/// Where a change of text comes from.
package enum Origin {
  /// An editor's own buffer changed.
  case editor(Member)
  case command(View)
  /// A whole text, from a tool or from disk, under the word that clients are told.
  case replacement(source: String)

  package static var diskSource: String { "disk" }

  package var source: String {
    switch self {
    case .editor: "editor"
    case .command: "command"
    case .replacement(let source): source
    }
  }
}

/// Why the workspace refused something. It has changed nothing then.
package enum WorkspaceError: Error, Equatable {
  case unknownRevision(Int)
  case documentTooLarge
  /// `applied` lies outside the counts that the editor can have reached.
  case impossibleCount(possible: ClosedRange<Int>)
  case tooMany(String, limit: Int)
}
