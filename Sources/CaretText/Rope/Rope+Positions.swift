/// Lines end at LF, CRLF or CR. Every query here takes logarithmic time, however long the line.
extension Rope {
  /// At least one: a text that ends in a line break has an empty last line.
  package var lineCount: Int { root.measure.lineBreaks + 1 }

  /// The line that `offset` lies on, from zero.
  package func line(at offset: Int) -> Int {
    let before = measure(upTo: offset)
    return before.lineBreaks - (before.endsWithCR && byte(at: offset) == .lf ? 1 : 0)
  }

  /// Where a line starts; the end of the text for a line past the last.
  package func lineStart(_ line: Int) -> Int {
    guard line > 0 else { return 0 }
    guard line < lineCount else { return count }
    let end = lineEnd(line - 1)
    return end + (splitsCRLF(at: end + 1) ? 2 : 1)
  }

  /// Where a line ends, before its line break.
  package func lineEnd(_ line: Int) -> Int {
    guard line < lineCount - 1 else { return count }
    let (leaf, before) = leaf { $0.lineBreaks > line }
    return leaf.bytes.withUnsafeBufferPointer { bytes in
      var (seen, offset) = (before.lineBreaks, 0)
      while let found = ByteScan.firstLineBreak(in: bytes, from: offset) {
        let followsCR = found == 0 ? before.endsWithCR : bytes[found - 1] == .cr
        if bytes[found] == .cr || !followsCR { seen += 1 }
        if seen > line { return before.bytes + found }
        offset = found + 1
      }
      preconditionFailure("a leaf holds fewer line breaks than it counted")
    }
  }

  /// The line around `offset`, without its line break.
  package func lineRange(at offset: Int) -> Range<Int> {
    let line = line(at: offset)
    return lineStart(line)..<lineEnd(line)
  }

  package func splitsCRLF(at offset: Int) -> Bool { byte(at: offset) == .lf && byte(at: offset - 1) == .cr }

  /// An offset inside a CRLF gives the end of its line.
  package func position(at offset: Int, _ encoding: PositionEncoding) -> Position {
    if hasCRs(thatAreTextIn: encoding) { return positionByFeeds(at: offset, encoding) }
    let (leaf, before) = leaf { $0.bytes >= offset }
    return leaf.bytes.withUnsafeBufferPointer { bytes in
      let head = bytes.view(0..<offset - before.bytes)
      let through = before + ByteScan.measure(head)
      if through.endsWithCR && byte(at: offset) == .lf { return position(at: offset - 1, encoding) }
      let character: Int
      if through.lineBreaks > before.lineBreaks, let end = head.lastIndex(where: \.isLineBreak) {
        character = ByteScan.measure(head.view(end + 1..<head.count)).units(encoding)
      } else {
        character = through.units(encoding) - units(upTo: lineStart(through.lineBreaks), encoding)
      }
      return Position(line: through.lineBreaks, character: character)
    }
  }

  /// Clamps a position past the end of its line or of the text, and moves one inside a scalar back to its start.
  package func offset(at position: Position, _ encoding: PositionEncoding) -> Int {
    guard position.line < lineCount else { return count }
    let (start, end) =
      hasCRs(thatAreTextIn: encoding)
      ? lineByFeeds(position.line, encoding) : (lineStart(position.line), lineEnd(position.line))
    // No scalar takes more units than bytes.
    guard position.character < end - start else { return end }
    if root.measure.scalars == count { return start + position.character }
    return min(offset(afterUnits: units(upTo: start, encoding) + position.character, encoding), end)
  }

  /// Where the first `target` units of the text end, or the start of the scalar that they end in.
  package func offset(afterUnits target: Int, _ encoding: PositionEncoding) -> Int {
    let (leaf, before) = leaf { $0.units(encoding) > target }
    var (units, offset) = (before.units(encoding), 0)
    while offset < leaf.bytes.count {
      let length = leaf.bytes[offset].scalarLength
      units += encoding.units(ofScalarWithLength: length)
      if units > target { break }
      offset += length
    }
    return before.bytes + offset
  }

  package func units(upTo offset: Int, _ encoding: PositionEncoding) -> Int {
    encoding.unit == .utf8 || root.measure.scalars == count ? offset : measure(upTo: offset).units(encoding)
  }

  func measure(upTo offset: Int) -> TextMeasure {
    let (leaf, before) = leaf { $0.bytes >= offset }
    return before + leaf.bytes.withUnsafeBufferPointer { ByteScan.measure($0.view(0..<offset - before.bytes)) }
  }

  /// The first leaf at whose end the text so far passes `isFarEnough` (else the last), and the text before it.
  @inline(__always)
  func leaf(where isFarEnough: (TextMeasure) -> Bool) -> (leaf: RopeNode, before: TextMeasure) {
    var (node, before) = (root, TextMeasure())
    while !node.isLeaf {
      var index = 0
      while index < node.children.count - 1 {
        let through = before + node.children[index].measure
        if isFarEnough(through) { break }
        before = through
        index += 1
      }
      node = node.children[index]
    }
    return (node, before)
  }
}
