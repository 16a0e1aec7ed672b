import CaretRebase

/// The changes from some earlier texts straight to the next text, by which a selection whose text vanished finds it
/// again. It goes with a text that came whole, and may be made on any thread.
package struct Recall: Sendable {
  /// Each costs a diff. Selections that remember yet another text wait for a later replacement.
  package static let mostTexts = 3

  private var changes: [TextChange] = []

  package init() {}

  /// `texts` are the `rememberedTexts` of the editors that `change` will reach.
  package init(_ texts: [Rope], after change: TextChange) {
    guard !texts.isEmpty, change.edits.contains(where: { !$0.text.isEmpty }) else { return }
    let text = change.after.bytes[...]
    changes = texts.map { TextChange(from: $0, to: text) }
  }

  func change(from text: Rope) -> TextChange? { changes.first { $0.before.isIdentical(to: text) } }
}
