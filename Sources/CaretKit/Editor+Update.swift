import CaretEditing
import CaretLayout
import CaretText

extension Editor {
  /// One replacement in the text.
  public struct Edit: Equatable, Sendable {
    /// What goes, measured in the text before the action.
    public let range: Range<Int>
    /// What takes its place.
    public let text: String
  }

  /// What an action did, for a view to catch up with. Read the selections from the editor.
  public struct Update: Equatable, Sendable {
    /// Ascending and disjoint, and all measured in the text before: apply them last to first.
    public private(set) var edits: [Edit] = []
    /// The offset to scroll into sight, if any. After `rewrite` or `follow`, scroll only if the caret was in sight before.
    public private(set) var reveal: Int?
    /// Where a rewrite met what was typed since its base, and the typing stayed.
    public internal(set) var conflicts: [Merge.Conflict] = []

    /// What other views need to follow it.
    private(set) var source: (change: TextChange, origin: ChangeOrigin)?

    init() {}

    init(_ update: CaretEditing.Editor.Update, origin: ChangeOrigin, in text: MeasuredText) {
      if let change = update.change {
        let before = MeasuredText(change.before, text.unit)
        edits = change.edits.map { Edit(range: before.units($0.range), text: String(utf8: $0.text)) }
        source = (change, origin)
      }
      for case .reveal(let wanted) in update.display { reveal = text.units(wanted.caret) }
    }

    /// Compares the edits, the reveal and the conflicts.
    public static func == (first: Update, second: Update) -> Bool {
      first.edits == second.edits && first.reveal == second.reveal && first.conflicts == second.conflicts
    }
  }
}
