import CaretText

/// Numbers the rows of a text. Without soft wrap they are its lines, and nothing is stored.
///
/// With it, the text is cut into blocks whose row counts are kept. A change forgets the counts of the blocks that it
/// touches, and a question counts again only those that lie before its answer.
struct RowIndex: Sendable {
  /// The bytes of a block of short paragraphs. It must not exceed `RowLayout.sectionLength`.
  private static let blockSize = 4 << 10
  /// An edit can move the start of a section that lies this many bytes before it.
  private static let editReach = 1 << 10

  /// Whole sections with their line breaks. The last block has one byte more, as if the text ended in a break.
  private struct Block {
    var bytes: Int
    /// Nil until counted; such a block may be of any size.
    var rows: Int?
    var startsParagraph: Bool
  }

  private(set) var text = Rope()
  private var layout = RowLayout()
  private var blocks: [Block] = []
  /// All bytes counted so far, by which tests tell how much work a keystroke took.
  private(set) var bytesCounted = 0

  /// Starts afresh, and counts every row, unless it already describes this text and layout.
  mutating func use(_ text: Rope, _ layout: RowLayout) {
    guard layout != self.layout || !text.isIdentical(to: self.text) || blocks.isEmpty else { return }
    self.text = text
    self.layout = layout
    blocks = layout.wrapColumn == nil ? [] : [Block(bytes: text.count + 1, rows: nil, startsParagraph: true)]
    _ = rowCount(atMost: .max)
  }

  /// `edits` must lead from the present text to `after`.
  mutating func follow(_ edits: EditList, to after: Rope) {
    text = after
    guard !blocks.isEmpty else { return }
    var spans: [(range: Range<Int>, growth: Int)] = []
    edits.forEachEdit { spans.append(($0, $1.count - $0.count)) }
    var start = 0
    var next = 0
    var kept = 0
    var followsTouched = false
    for index in blocks.indices {
      var block = blocks[index]
      let end = start + block.bytes
      let isTouched =
        (next < spans.count && spans[next].range.lowerBound <= end + Self.editReach)
        || (followsTouched && !block.startsParagraph)
      // An edit's growth is booked where it ends, which is in the same run of touched blocks as where it starts.
      while next < spans.count && spans[next].range.upperBound < end {
        block.bytes += spans[next].growth
        next += 1
      }
      if isTouched { block.rows = nil }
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

  /// The number of rows, or `limit` if there are more.
  mutating func rowCount(atMost limit: Int) -> Int {
    guard layout.wrapColumn != nil else { return min(text.lineCount, limit) }
    let found = firstBlock { _, rows in rows >= limit }
    return min(found.rowsBefore + found.rows, limit)
  }

  /// The number and range of the row that `offset` lies on; where a row wraps, of the one on that `side`.
  mutating func row(at offset: Int, side: Side = .right) -> (number: Int, range: Range<Int>) {
    let range = layout.row(at: offset, in: text, side: side)
    guard layout.wrapColumn != nil else { return (text.line(at: offset), range) }
    let block = firstBlock { end, _ in end > range.lowerBound }
    let section = RowLayout.section(at: range.lowerBound, in: text)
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
    var index = 0
    var start = 0
    var rowsBefore = 0
    while true {
      let rows = blocks[index].rows ?? countFront(ofBlock: index, at: start)
      let end = start + blocks[index].bytes
      if index == blocks.count - 1 || isEnough(end, rowsBefore + rows) { return (start..<end, rowsBefore, rows) }
      index += 1
      start = end
      rowsBefore += rows
    }
  }

  /// Splits a counted block off the front of an uncounted one, and returns its rows.
  private mutating func countFront(ofBlock index: Int, at start: Int) -> Int {
    let end = start + blocks[index].bytes
    let front = sections(in: start..<min(end, start + Self.blockSize))
    let (frontEnd, rows) = (front[front.count - 1].end, front.reduce(0) { $0 + $1.rows })
    blocks[index].bytes = frontEnd - start
    blocks[index].rows = rows
    bytesCounted += frontEnd - start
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
      let section = RowLayout.section(at: start, in: text)
      start = RowLayout.section(after: section, in: text)?.lowerBound ?? text.count + 1
      sections.append((start, text.bytes(in: section).withUnsafeBufferPointer(layout.rowCount)))
    }
    return sections
  }
}
