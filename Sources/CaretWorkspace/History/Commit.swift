import CaretText

/// One change of a document. It never changes, and holds nothing live. It is a class so that a long history is quick to
/// copy.
package final class Commit: Sendable {
  private enum WayBack {
    case edits(EditList)
    /// The text before a change too large to invert on the spot. Keeping it copies nothing.
    case text(Rope)
  }

  /// The revision that it made.
  package let revision: Int
  /// Nil if nobody is known to have made it, as for a change on disk.
  package let author: Author?
  package let cause: Cause
  /// Milliseconds since 1970.
  package let time: Int
  package let edits: EditList
  package let map: PositionMap
  private let wayBack: WayBack

  init(_ change: TextChange, revision: Int, author: Author?, cause: Cause, time: Int) {
    self.revision = revision
    self.author = author
    self.cause = cause
    self.time = time
    edits = change.edits
    map = change.map
    let isLarge = Self.footprintWithInverse(of: edits) > History.byteLimit
    wayBack = isLarge ? .text(change.before) : .edits(change.edits.inverted(in: change.before))
  }

  /// The edits that lead back to the text before. For a large change they are made on each use.
  package var inverse: EditList {
    switch wayBack {
    case .edits(let inverse): inverse
    case .text(let before): edits.inverted(in: before)
    }
  }

  /// The text before a large change.
  var keptText: Rope? { if case .text(let before) = wayBack { before } else { nil } }

  /// Roughly the bytes that it keeps alive.
  var footprint: Int { Self.footprintWithInverse(of: edits) + map.footprint }

  private static func footprintWithInverse(of edits: EditList) -> Int { 2 * edits.footprint - edits.growth }
}

/// Who made a change.
package struct Author: Equatable, Sendable {
  package static let git = Author(Client(id: 0, name: "git"))

  package var client: ClientID
  package var session: Session
  /// What the client calls itself.
  package var name: String?
  /// The `serial` of the buffer that it was made in, if any.
  package var buffer: Int?
  /// The `serial` of the view whose command it was, if any.
  package var view: Int?

  package init(_ client: Client, buffer: Int? = nil, view: Int? = nil) {
    self.client = client.id
    session = client.session
    name = client.name
    self.buffer = buffer
    self.view = view
  }
}

/// How a change came about. The daemon decides that, and no client can claim one.
package enum Cause: Equatable, Sendable {
  /// An editor reported a change of its own text.
  case typing
  /// A view ran a command or a gesture.
  case command
  /// An editor opened the document with a text that differed.
  case opening
  /// A client gave a whole text, under a word of its own that is only ever shown.
  case replacement(label: String)
  /// An author took back its unsaved changes.
  case discard
  /// Hunks were swapped for their other text.
  case review
  /// The file changed.
  case disk

  /// The word that clients are told.
  package var label: String {
    switch self {
    case .typing, .opening: "editor"
    case .command: "command"
    case .replacement(let label): label
    case .discard: "discard"
    case .review: "review"
    case .disk: "disk"
    }
  }

  /// The word for its hunks: a change on disk goes by its writer's name, where that is known.
  func label(of author: Author?) -> String { self == .disk ? author?.name ?? label : label }
}
