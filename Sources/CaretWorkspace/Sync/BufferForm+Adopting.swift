import CaretRebase

extension BufferForm {
  package func adopted(_ text: ArraySlice<UInt8>, usual: LineEnding?, madeFrom original: Rope) -> ArraySlice<UInt8> {
    adopted(text, usual: usual, madeFrom: original) { TextChange(from: $0, to: $1).edits }
  }
}

extension LineEnding {
  /// A whole text with the line ends of `original` where it has kept them, and otherwise with this one.
  package func applied(to text: ArraySlice<UInt8>, madeFrom original: Rope) -> ArraySlice<UInt8> {
    BufferForm(lineEnd: self).adopted(text, usual: self, madeFrom: original)
  }
}
