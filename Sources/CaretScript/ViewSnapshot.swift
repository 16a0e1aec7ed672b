import CaretClient
import CaretRPC
import CaretServer
import CaretText

/// What one view shows at one moment.
package struct ViewSnapshot {
  package let uri: String
  package let view: String
  package let picture: SelectionPicture
  package let primary: Int
  /// The result of `caret/view`.
  package let json: JSON
  /// What the positions in `json`, and in the client's messages, count.
  package let encoding: PositionEncoding

  package var text: Rope { picture.text }
  package var selections: [Selection] { picture.selections }

  package init(uri: String, view: String, text: Rope, json: JSON, encoding: PositionEncoding) throws {
    let selections = try Field(json)["selections"].elements().map { selection in
      Selection(
        anchor: text.offset(at: try selection["anchor"].position(), encoding),
        active: text.offset(at: try selection["active"].position(), encoding))
    }
    picture = SelectionPicture(text: text, selections: selections)
    primary = try Field(json)["primary"].integer()
    self.uri = uri
    self.view = view
    self.json = json
    self.encoding = encoding
  }

  /// A part of one line, with ‸ ⟦ ⟧ drawn in (at both ends too), and control characters made harmless.
  package func draw(_ bytes: Range<Int>, style: Style) -> String {
    var drawn = ""
    var done = bytes.lowerBound
    for (offset, sign) in picture.signs(in: bytes) + [(bytes.upperBound, "")] {
      let piece = Style.harmless(text.string(in: done..<offset), keeping: ["\t"])
      drawn += (selections.contains { $0.range.contains(done) } ? style.selected(piece) : piece) + style.sign(sign)
      done = offset
    }
    return drawn
  }

  /// Where a position of the client's lies, for a person.
  func place(of position: Field) -> LineAndColumn? {
    (try? position.position()).map { LineAndColumn(at: text.offset(at: $0, encoding), in: text) }
  }
}
