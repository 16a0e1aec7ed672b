import CaretRPC
import CaretText

/// A text with selections, as a script draws it: ‸ is a caret, ⟦ an anchor and ⟧ an active end.
package struct SelectionPicture: Equatable {
  package let text: Rope
  /// In the order of the text. A picture that draws none says nothing of them.
  package let selections: [Selection]

  package init(text: Rope, selections: [Selection]) {
    self.text = text
    self.selections = selections
  }

  package init(_ field: Field) throws(RPCError) {
    var bytes: [UInt8] = []
    var selections: [Selection] = []
    var open: (sign: Unicode.Scalar, offset: Int)?
    for scalar in String(utf8: try field.text()).unicodeScalars {
      switch (scalar, open?.sign, open?.offset ?? 0) {
      case ("‸", nil, _): selections.append(Selection(caret: bytes.count))
      case ("⟦", nil, _), ("⟧", nil, _): open = (scalar, bytes.count)
      case ("⟧", "⟦", let start), ("⟦", "⟧", let start):
        let forward = scalar == "⟧"
        selections.append(Selection(anchor: forward ? start : bytes.count, active: forward ? bytes.count : start))
        open = nil
      case ("‸", _, _), ("⟦", _, _), ("⟧", _, _): throw field.error("has a \(scalar) inside a selection")
      default: bytes += scalar.utf8
      }
    }
    if let open { throw field.error("has a \(open.sign) with no other end") }
    self.init(text: Rope(bytes[...]), selections: selections)
  }

  /// The signs in `bytes`, ends included, in order.
  func signs(in bytes: Range<Int>) -> [(offset: Int, sign: String)] {
    selections.lazy.filter { $0.start <= bytes.upperBound && $0.end >= bytes.lowerBound }
      .flatMap { selection -> [(offset: Int, sign: String)] in
        if selection.isEmpty { return [(selection.start, "‸")] }
        let signs = selection.isBackward ? ("⟧", "⟦") : ("⟦", "⟧")
        return [(selection.start, signs.0), (selection.end, signs.1)]
      }
      .filter { (bytes.lowerBound...bytes.upperBound).contains($0.offset) }
  }

  package var drawing: String {
    var drawn = ""
    var done = 0
    for (offset, sign) in signs(in: 0..<text.count) {
      drawn += text.string(in: done..<offset) + sign
      done = offset
    }
    return drawn + text.string(in: done..<text.count)
  }
}
