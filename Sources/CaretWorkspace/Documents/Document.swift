import CaretRebase

/// One text, shared by all who have it open.
package final class Document {
  /// The same for every spelling of its URI.
  package internal(set) var key: String
  package private(set) var text: Rope
  package private(set) var revision = 0
  package internal(set) var members: [Member] = []
  /// What the file held when it was last seen; nil if there is no file.
  package internal(set) var saved: Snapshot?
  package unowned let workspace: Workspace

  var history = History()
  var readers: [ClientID: Reader] = [:]
  /// The revision at which the file was last seen.
  var savedAt = 0
  var viewCount = 0
  /// The line end that it had last, for while it is one line.
  private var lastLineEnding: LineEnding?

  init(key: String, text: Rope, workspace: Workspace) {
    (self.key, self.text, self.workspace) = (key, text, workspace)
    lastLineEnding = text.usualLineEnding
  }

  package var isOpen: Bool { !members.isEmpty }
  package var snapshot: Snapshot { Snapshot(text: text, revision: revision) }
  package var views: [View] { members.flatMap(\.views) }

  /// What a line end from a client with `eol` becomes; nil if the document never had one.
  package var lineEnding: LineEnding? {
    lastLineEnding = text.usualLineEnding ?? lastLineEnding
    return lastLineEnding
  }

  /// The one path by which the text changes. It carries every view along and tells every member.
  ///
  /// - Parameters:
  ///   - selections: for a command, its view's selections in the new text.
  ///   - recall: for a text that came whole, the maps by which vanished positions may return.
  ///   - addressable: the change's `addressableEdits`, if they were made ahead.
  package func commit(
    _ change: TextChange, from origin: Origin, selections: SelectionSet? = nil, recall: Recall? = nil,
    addressable: EditList? = nil
  ) throws(WorkspaceError) {
    precondition(change.before.isIdentical(to: text) || change.before.count == text.count, "a change of another text")
    guard change.after.count <= documentSizeLimit else { throw .documentTooLarge }
    guard !change.changesNothing else {
      if case .command(let view) = origin, let selections { view.move(to: selections) }
      return
    }
    history.record(change)
    (text, revision) = (change.after, revision + 1)
    let edits = addressable ?? change.addressableEdits
    for member in members { member.hear(of: change, as: edits, from: origin) }
    for member in members {
      for view in member.views { view.carry(through: change, from: origin, commanded: selections, recall: recall) }
    }
    workspace.observer(.committed(self, change, origin))
  }
}

/// A text, and the revision of a document that had it, if one did.
package struct Snapshot: Sendable {
  package var text: Rope
  package var revision: Int?

  package init(text: Rope, revision: Int? = nil) { (self.text, self.revision) = (text, revision) }
}
