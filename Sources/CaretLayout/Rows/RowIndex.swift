import CaretText

/// Numbers the rows of a text. Without soft wrap they are its lines, and nothing is stored.
///
/// With it, the text is cut into blocks whose row counts are kept. A change forgets the counts of the blocks that it
/// touches, and a question counts again only those that lie before its answer. It starts at the block where the last
/// one ended, so questions about one place cost the same anywhere in the text.
struct RowIndex: Sendable {
  /// The bytes of a block of short paragraphs. It must not exceed `RowLayout.sectionLength`.
  private static let blockSize = 4 << 10
  /// An edit can move a cut that lies this many bytes before it, by changing a word or by releasing a seam.
  private static let editReach = RowLayout.seamClearance + (1 << 10)

  /// Whole sections with their line breaks. The last block has one byte more, as if the text ended in a break.
  private struct Block {
    var bytes: Int
    /// Nil until counted; such a block may be of any size.
    var rows: Int?
    var startsParagraph: Bool
  }

  /// A block before which all are counted.
  private struct Cursor {
    var index = 0
    var start = 0
    var rowsBefore = 0
  }

  private(set) var text = Rope()
  private var layout = RowLayout()
  private var blocks: [Block] = []
  private var cursor = Cursor()
  private var rowsCounted = 0
  private(set) var bytesUncounted = 0
  /// All bytes counted so far, by which tests tell how much work a keystroke took.
  private(set) var bytesCounted = 0

  /// Starts afresh, with nothing counted, unless it already describes this text and layout.
  mutating func use(_ text: Rope, _ layout: RowLayout) {
    if text.isIdentical(to: self.text) && layout.wrapsLike(self.layout) && layout.seams == self.layout.seams { return }
    self.text = text
    self.layout = layout
    blocks = layout.wrapColumn == nil ? [] : [Block(bytes: text.count + 1, rows: nil, startsParagraph: true)]
    cursor = Cursor()
    rowsCounted = 0
    bytesUncounted = blocks.first?.bytes ?? 0
  }

  /// `edits` must lead from the present text to `after`, and `layout` must have been carried through them.
  mutating func follow(_ edits: EditList, to after: Rope, _ layout: RowLayout) {
    text = after
    self.layout = layout
    guard !blocks.isEmpty else { return }
    var spans: [(range: Range<Int>, growth: Int)] = []
    edits.forEachEdit { spans.append(($0, $1.count - $0.count)) }
    var start = 0
    var growth = 0
    var next = 0
    var kept = 0
    var followsTouched = false
    cursor = Cursor()
    rowsCounted = 0
    bytesUncounted = 0
    for index in blocks.indices {
      var block = blocks[index]
      let end = start + block.bytes
      let endsInParagraph = index + 1 < blocks.count && !blocks[index + 1].startsParagraph
      let isTouched =
        (next < spans.count && spans[next].range.lowerBound <= end + (endsInParagraph ? Self.editReach : 0))
        || (followsTouched && !block.startsParagraph && !layout.isSeam(start + growth, in: after))
      if bytesUncounted == 0 && !followsTouched { cursor = Cursor(index: kept, start: start, rowsBefore: rowsCounted) }
      // An edit's growth is booked where it ends, which is in the same run of touched blocks as where it starts.
      while next < spans.count && spans[next].range.upperBound < end {
        block.bytes += spans[next].growth
        growth += spans[next].growth
        next += 1
      }
      if isTouched { block.rows = nil }
      if let rows = block.rows { rowsCounted += rows } else { bytesUncounted += block.bytes }
      if isTouched && followsTouched {
        blocks[kept - 1].bytes += block.bytes
      } else {
        blocks[kept] = block
        kept += 1
      }
      start = end
      followsTouched = isTouched
    }
    blocks.removeLast(blocks.count - kept)
  }

  /// Counts about this many more bytes, if there are any left.
  mutating func count(bytes: Int) {
    let goal = max(0, bytesUncounted - bytes)
    while bytesUncounted > goal { countNextBlock() }
  }

  /// The number of rows, or `limit` if there are more.
  mutating func rowCount(atMost limit: Int) -> Int {
    guard layout.wrapColumn != nil else { return min(text.lineCount, limit) }
    while rowsCounted < limit && bytesUncounted > 0 { countNextBlock() }
    return min(rowsCounted, limit)
  }

  /// The number and range of the row that `offset` lies on; where a row wraps, of the one on that `side`.
  mutating func row(at offset: Int, side: Side = .right) -> (number: Int, range: Range<Int>) {
    let range = layout.row(at: offset, in: text, side: side)
    guard layout.wrapColumn != nil else { return (text.line(at: offset), range) }
    let block = firstBlock { end, _ in end > range.lowerBound }
    let section = layout.section(at: range.lowerBound, in: text)
    let above = sections(in: block.range.lowerBound..<section.lowerBound).reduce(0) { $0 + $1.rows }
    let within = layout.rowStarts(ofSection: section, in: text).partitionPoint { $0 >= range.lowerBound }
    return (block.rowsBefore + above + within, range)
  }

  /// The row with this number, or the last if there are fewer.
  mutating func row(numbered wanted: Int) -> (number: Int, range: Range<Int>) {
    guard layout.wrapColumn != nil else {
      let line = min(wanted, text.lineCount - 1)
      return (line, text.lineStart(line)..<text.lineEnd(line))
    }
    let block = firstBlock { _, rows in rows > wanted }
    let number = min(wanted, block.rowsBefore + block.rows - 1)
    var start = block.range.lowerBound
    var remaining = number - block.rowsBefore
    for section in sections(in: block.range) {
      if remaining < section.rows { break }
      start = section.end
      remaining -= section.rows
    }
    return (number, layout.row(remaining, rowsFrom: start, in: text).row)
  }

  /// The first block at whose end the bytes and rows so far are enough, else the last.
  private mutating func firstBlock(where isEnough: (_ bytes: Int, _ rows: Int) -> Bool)
    -> (range: Range<Int>, rowsBefore: Int, rows: Int)
  {
    while cursor.index > 0 && isEnough(cursor.start, cursor.rowsBefore) {
      cursor.index -= 1
      cursor.start -= blocks[cursor.index].bytes
      cursor.rowsBefore -= blocks[cursor.index].rows ?? 0
    }
    while true {
      let rows = blocks[cursor.index].rows ?? countFront(ofBlock: cursor.index, at: cursor.start)
      let end = cursor.start + blocks[cursor.index].bytes
      if cursor.index == blocks.count - 1 || isEnough(end, cursor.rowsBefore + rows) {
        return (cursor.start..<end, cursor.rowsBefore, rows)
      }
      cursor = Cursor(index: cursor.index + 1, start: end, rowsBefore: cursor.rowsBefore + rows)
    }
  }

  /// Some block must be uncounted.
  private mutating func countNextBlock() {
    while let rows = blocks[cursor.index].rows {
      cursor.start += blocks[cursor.index].bytes
      cursor.rowsBefore += rows
      cursor.index += 1
    }
    _ = countFront(ofBlock: cursor.index, at: cursor.start)
  }

  /// Splits a counted block off the front of an uncounted one, and returns its rows.
  private mutating func countFront(ofBlock index: Int, at start: Int) -> Int {
    let end = start + blocks[index].bytes
    let front = sections(in: start..<min(end, start + Self.blockSize))
    let (frontEnd, rows) = (front[front.count - 1].end, front.reduce(0) { $0 + $1.rows })
    blocks[index].bytes = frontEnd - start
    blocks[index].rows = rows
    rowsCounted += rows
    bytesCounted += frontEnd - start
    bytesUncounted -= frontEnd - start
    if frontEnd < end {
      blocks.insert(Block(bytes: end - frontEnd, rows: nil, startsParagraph: startsParagraph(frontEnd)), at: index + 1)
    }
    return rows
  }

  private func startsParagraph(_ offset: Int) -> Bool { text.byte(at: offset - 1)?.isLineBreak ?? true }

  /// Each section that starts in `range`, which starts one: where the next starts, and its rows.
  private func sections(in range: Range<Int>) -> [(end: Int, rows: Int)] {
    var sections: [(end: Int, rows: Int)] = []
    var start = range.lowerBound
    while start < range.upperBound {
      if startsParagraph(start) {
        // Paragraphs that end within this many bytes are too short to have several sections.
        let (base, limit) = (start, min(range.upperBound, text.count, start + Self.blockSize))
        text.bytes(in: base..<limit).withUnsafeBufferPointer { bytes in
          while start < limit, let lineEnd = ByteScan.firstLineBreak(in: bytes, from: start - base) {
            let rows = layout.rowCount(ofSection: bytes.view(start - base..<lineEnd))
            start = base + lineEnd + (bytes[lineEnd] == .cr && text.splitsCRLF(at: base + lineEnd + 1) ? 2 : 1)
            sections.append((start, rows))
          }
        }
        if start >= range.upperBound { break }
      }
      let section = layout.section(at: start, in: text)
      start = layout.section(after: section, in: text)?.lowerBound ?? text.count + 1
      sections.append((start, text.bytes(in: section).withUnsafeBufferPointer(layout.rowCount)))
    }
    return sections
  }
}
