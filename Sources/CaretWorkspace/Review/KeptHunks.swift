import CaretRebase

/// A document's conflicts and `undone` hunks, in a form that outlasts it.
package struct KeptHunks: Sendable {
  package struct Item: Sendable {
    package var kind: Hunk.Kind
    package var source: String
    package var range: Range<Int>
    package var other: ArraySlice<UInt8>

    package init(kind: Hunk.Kind, source: String, range: Range<Int>, other: ArraySlice<UInt8>) {
      self.kind = kind
      self.source = source
      self.range = range
      self.other = other
    }
  }

  /// Hand it to `Document.restore`.
  package struct Carried: Sendable {
    let review: Review
  }

  package let items: [Item]
  /// The text that their ranges lie in.
  package let text: Rope

  package init(_ items: [Item], in text: Rope) {
    self.items = items
    self.text = text
  }

  package init(of document: Document) {
    text = document.text
    items = document.review.hunks.filter(\.kind.isLasting).map {
      Item(
        kind: $0.kind, source: $0.source ?? "", range: $0.range(in: document.text), other: $0.other(in: document.text))
    }
  }

  /// Finds their places in another text. Any thread may do it.
  package func carried(onto new: Rope) -> Carried {
    var review = Review()
    review.hunks = items.sorted { $0.range.lowerBound < $1.range.lowerBound }.compactMap { item in
      let pieces =
        item.kind == .conflict
        ? [Edit(item.range, text: item.other)]
        : TextChange(from: Rope(text.bytes(in: item.range)[...]), to: item.other).edits.map {
          $0.shifted(by: item.range.lowerBound)
        }
      return pieces.isEmpty ? nil : Hunk(kind: item.kind, source: item.source, pieces: pieces)
    }
    review.hunks.sort { $0.start < $1.start }
    return Carried(review: text == new ? review : review.following(TextChange(from: text, to: new.bytes[...])))
  }
}
