import CaretEditing
import CaretRebase
import CaretText

/// Changes that come from elsewhere: from a tool, or from another view of the same text.
extension Editor {
  /// Takes a whole new text from elsewhere, such as a formatter. Selections and undo stay with their text, and the
  /// command `revertReplacement` takes it back.
  ///
  /// - Parameter base: the text that `text` was made from. What was typed since is kept, as by a `Merge`.
  @discardableResult
  public mutating func rewrite(to text: String, from base: String? = nil) throws(CaretError) -> Update {
    let merge = try CaretRebase.Merge(text, from: base, into: core.text)
    var update = merge.change.changesNothing ? Update() : follow(merge.change, from: .replacement)
    update.conflicts = merge.conflicts(in: unit)
    return update
  }

  /// Another view of this text, with a caret at the beginning and its own undo, marks, settings and keys. It starts with
  /// this one's unit and profile. Hand each one's updates to the other's `follow`.
  public func newView() -> Editor { Editor(core.newView(), unit: unit) }

  /// Takes on the edits of another view's update. Selections, marks and undo stay with their text.
  ///
  /// Each view must follow every update of the others, in order, before it edits anything itself. An update that was
  /// made from any other text is refused.
  @discardableResult
  public mutating func follow(_ update: Update) throws(CaretError) -> Update {
    guard let (change, origin) = update.source else { return Update() }
    guard change.before.isIdentical(to: core.text) else {
      throw CaretError("the update was not made from this editor's present text: follow each one once, in order")
    }
    return follow(change, from: origin)
  }

  private mutating func follow(_ change: TextChange, from origin: ChangeOrigin) -> Update {
    let recall =
      origin == .replacement ? Recall(Array(core.rememberedTexts.prefix(Recall.mostTexts)), after: change) : nil
    var followed = core.follow(change, from: origin, recall: recall)
    followed.change = change
    return Update(followed, origin: origin, in: measured)
  }
}
