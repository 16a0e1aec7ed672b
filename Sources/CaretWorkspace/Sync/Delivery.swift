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

/// One piece of a long change, on its way to one client.
package struct Piece: Sendable {
  /// Roughly how many small edits it has.
  package let weight: Int
  /// In milliseconds: how long to wait before sending it. If the editor types meanwhile, it is never made.
  package let pause: Int
  let index: Int
  let cut: CutChange
  let form: BufferForm

  /// Whether the editor has the document's text after it.
  package var isLast: Bool { index == cut.pieceCount - 1 }

  /// This takes time in proportion to its weight.
  package func delivery() -> Delivery {
    let change = cut.change(ofPiece: index)
    return Delivery(change, as: change.addressableEdits, to: form)
  }
}
