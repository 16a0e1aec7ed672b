import CaretText

/// A change of the document on its way to one client.
package struct Delivery: Sendable {
  package let before: Rope
  package let after: Rope
  /// They split no CRLF.
  package let edits: EditList
  /// Those that the client can see, with their texts as it has them.
  package let shown: EditList
  /// Set for each piece of a change that was cut.
  package var piece: Piece?

  package struct Piece: Sendable {
    /// In milliseconds: how long to wait before sending it. An editor that types meanwhile need never read it.
    package let pause: Int
    /// Whether the editor has the document's text after it.
    package let isLast: Bool
  }

  init(_ change: TextChange, as addressable: EditList, to form: BufferForm) {
    (before, after, edits) = (change.before, change.after, addressable)
    shown = form.shown(addressable, of: before)
  }
}
