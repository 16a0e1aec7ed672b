import CaretRebase

extension LineEnding {
  /// A whole text from a client that sees line ends of its own. The line ends that it took over from `original` are as
  /// they were there, and new ones are this one.
  package func applied(to text: ArraySlice<UInt8>, madeFrom original: Rope) -> ArraySlice<UInt8> {
    let bytes = original.bytes[...]
    guard applied(to: bytes) != bytes else { return applied(to: text) }
    let seen = Rope(LineEnding.lf.applied(to: bytes))
    let offset = { original.offset(at: seen.position(at: $0, .utf8), .utf8) }
    let edits = TextChange(from: seen, to: LineEnding.lf.applied(to: text)).edits.map {
      adopting(Edit(offset($0.range.lowerBound)..<offset($0.range.upperBound), text: $0.text), in: original)
    }
    return original.applying(EditList(edits)).bytes[...]
  }
}
