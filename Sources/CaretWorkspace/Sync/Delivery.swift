import CaretText

/// A change of the document on its way to one client.
package struct Delivery: Sendable {
  package let before: Rope
  package let after: Rope
  /// They split no CRLF.
  package let edits: EditList
  /// Those that the client can see, with their texts as it has them.
  package let shown: EditList

  init(_ change: TextChange, as addressable: EditList, to form: BufferForm) {
    (before, after, edits) = (change.before, change.after, addressable)
    shown = form.shown(addressable, of: before)
  }
}
