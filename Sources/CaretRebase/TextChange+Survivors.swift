import CaretText

extension TextChange {
  /// How many bytes of a range of the text before are still there, wherever they went.
  package func survivingCount(in range: Range<Int>) -> Int { map.parts(of: range).reduce(0) { $0 + $1.length } }
}
