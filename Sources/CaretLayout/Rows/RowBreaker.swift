import CICU
import CaretText

/// Finds where the rows of one section end.
///
/// A row takes all that fits, up to the last place where Unicode's line breaking lets one end. Blanks always fit, so no
/// row starts with one. A row with no such place is cut between two graphemes.
///
/// It uses the thread's one line iterator, so be done with one breaker before asking another.
struct RowBreaker {
  private let layout: RowLayout
  private let bytes: ByteView
  /// Whether ICU has been pointed at `bytes`, which a section of short or plain rows never needs.
  private var isPrepared = false

  init(_ bytes: ByteView, _ layout: RowLayout) {
    self.bytes = bytes
    self.layout = layout
  }

  /// Where the row that starts at `start` ends. It holds at least one grapheme, if there is one.
  mutating func rowEnd(from start: Int) -> Int {
    guard let wrapColumn = layout.wrapColumn else { return bytes.count }
    var offset = start
    var column = 0
    var afterBlank = start
    while offset < bytes.count {
      let cell = layout.cell(in: bytes, at: offset, column: column)
      column &+= cell.columns
      if cell.isBlank {
        afterBlank = cell.end
      } else if column > wrapColumn && offset > start {
        if layout.breaksOnlyAtBlanks { return afterBlank > start ? afterBlank : offset }
        if isPlainWord(afterBlank..<cell.end, onRowFrom: start) { return afterBlank }
        return lastBreak(after: start, upTo: offset) ?? offset
      }
      offset = cell.end
    }
    return bytes.count
  }

  /// The first place after `offset`, and before `limit`, where a row may start.
  mutating func firstBreak(after offset: Int, before limit: Int) -> Int? {
    guard !layout.breaksOnlyAtBlanks else {
      return (offset..<limit).dropFirst().first { bytes[$0 - 1].isSpaceOrTab && !bytes[$0].isSpaceOrTab }
    }
    var next = opportunity(after: offset)
    while next < limit && layout.cell(in: bytes, at: next, column: 0).isBlank { next = opportunity(after: next) }
    return next < limit ? next : nil
  }

  /// Both offsets are starts of graphemes.
  private mutating func lastBreak(after start: Int, upTo limit: Int) -> Int? {
    var last: Int?
    var offset = start
    var next = opportunity(after: start)
    while next <= limit {
      let cell = layout.cell(in: bytes, at: offset, column: 0)
      if offset == next && !cell.isBlank { last = offset }
      offset = cell.end
      while next < offset { next = opportunity(after: next) }
    }
    return last
  }

  /// The next place where ICU allows a break, or else the end.
  private mutating func opportunity(after offset: Int) -> Int {
    isPrepared = isPrepared || caret_break_set_text(.line, bytes.baseAddress, Int32(bytes.count))
    let next = isPrepared ? Int(caret_break_following(.line, Int32(offset))) : -1
    return next > offset ? next : bytes.count
  }

  /// Whether ICU need not be asked, as for most rows of English: `word` is ASCII letters, and one space parts it from
  /// more of them. Stops and commas may follow the letters. Then a row may start with it, and nowhere in it.
  private func isPlainWord(_ word: Range<Int>, onRowFrom start: Int) -> Bool {
    func isLetter(_ byte: UInt8) -> Bool { (byte | 0x20) &- UInt8(ascii: "a") < 26 }
    func isPlain(_ byte: UInt8) -> Bool { isLetter(byte) || byte == UInt8(ascii: ".") || byte == UInt8(ascii: ",") }
    let first = word.lowerBound
    return first - start >= 2 && isPlain(bytes[first - 2]) && bytes[first - 1] == .space && isLetter(bytes[first])
      && word.allSatisfy { isPlain(bytes[$0]) }
  }
}
