/// Tells whitespace that is only layout from whitespace that is content.
///
/// | Content | Layout |
/// |---|---|
/// | a blank that splits a word, or joins two | blanks around punctuation |
/// | blanks in quotes | line breaks and blank lines |
/// | a line's depth beside that of the line above | the size of a step, and depth inside brackets |
/// | a tab at the start of a line that became spaces | |
package struct Whitespace {
  /// How far the line above is looked for, in bytes.
  private static let reach = 4096

  private let old: ByteView
  private let new: ByteView
  /// Of the last line that is not blank, in each text.
  private var depths: (old: Int, new: Int)
  /// The last byte that is no whitespace.
  private var last: UInt8

  /// Whether some lines of a text differ from those that they became in nothing but layout.
  package static func isOnlyLayout(
    from old: ByteView, at oldLines: Range<Int>, to new: ByteView, at newLines: Range<Int>
  )
    -> Bool
  {
    let above = (old: lineAbove(oldLines.lowerBound, in: old), new: lineAbove(newLines.lowerBound, in: new))
    var scan = Whitespace(
      old: old.view(oldLines), new: new.view(newLines), depths: (above.old.depth, above.new.depth), last: above.old.last
    )
    return scan.compare()
  }

  /// The start of a stretch of `text` that has the line above `offset` in it.
  package static func context(before offset: Int, in text: Rope) -> Int {
    var start = offset
    while start > 0 && offset - start < reach, case let line = text.lineRange(at: start - 1) {
      guard line.count < reach else { break }
      start = text.lineStart(text.line(at: start - 1))
      if !text.bytes(in: line).allSatisfy(\.isWhitespace) { break }
    }
    return start
  }

  private mutating func compare() -> Bool {
    var (i, j) = (0, 0)
    var quote: UInt8?
    while true {
      let gaps = (old: Self.gap(at: i, in: old), new: Self.gap(at: j, in: new))
      let startsLine = (old: gaps.old.lineStart ?? (i == 0 ? 0 : nil), new: gaps.new.lineStart ?? (j == 0 ? 0 : nil))
      let blanks = (old: i..<gaps.old.end, new: j..<gaps.new.end)
      (i, j) = (gaps.old.end, gaps.new.end)
      guard i < old.count, j < new.count else { return i == old.count && j == new.count }
      let byte = old[i]
      guard byte == new[j] else { return false }
      if startsLine.old != nil || startsLine.new != nil {
        guard keepsDepth(startsLine.old.map { old.view($0..<i) }, startsLine.new.map { new.view($0..<j) }, before: byte)
        else { return false }
        quote = nil
      } else if quote != nil && !ByteScan.equal(old.view(blanks.old), new.view(blanks.new)) {
        return false
      }
      if blanks.old.isEmpty != blanks.new.isEmpty && i > blanks.old.count && last.isWordByte && byte.isWordByte {
        return false
      }
      if Folding.quote(byte) == UInt8(ascii: "\"") && last != UInt8(ascii: "\\") {
        let isApostrophe = byte == UInt8(ascii: "'") && last.isWordByte && blanks.old.isEmpty
        quote = quote == nil ? (isApostrophe ? nil : byte) : quote == byte ? nil : quote
      }
      let step = (startsLine.old == nil ? nil : stepOverLine(at: i, j)) ?? stepOverWords(at: i, j)
      last = old[i &+ step &- 1]
      (i, j) = (i &+ step, j &+ step)
    }
  }

  /// Past the last visible byte of a line whose rest is the same in both texts.
  private func stepOverLine(at i: Int, _ j: Int) -> Int? {
    guard var end = ByteScan.firstLineBreak(in: old, from: i),
      ByteScan.commonPrefix(old.view(i..<old.count), new.view(j..<min(new.count, j + end - i + 32))) > end - i
    else { return nil }
    while old[end &- 1].isWhitespace { end &-= 1 }
    return end &- i
  }

  /// Past one byte, and all after it on its line that is the same in both texts, as far as the next quote.
  @inline(__always) private func stepOverWords(at i: Int, _ j: Int) -> Int {
    let limit = min(old.count &- i, new.count &- j)
    var (step, length) = (1, 1)
    while length < limit, case let byte = old[i &+ length], byte == new[j &+ length] {
      if byte > .space {
        if Folding.quote(byte) == UInt8(ascii: "\"") { break }
        step = length &+ 1
      } else if byte != .space {
        break
      }
      length &+= 1
    }
    return step
  }

  /// Each indentation is nil where that text starts no line.
  private mutating func keepsDepth(_ was: ByteView?, _ now: ByteView?, before first: UInt8) -> Bool {
    let above = depths
    depths = (was.map(Self.width) ?? above.old, now.map(Self.width) ?? above.new)
    guard let was, let now else { return true }
    if was.first == .tab && now.first == .space { return false }
    let isInBrackets = last.nesting == 1 || last == UInt8(ascii: ",") || first.nesting == -1
    return isInBrackets || (depths.old - above.old).signum() == (depths.new - above.new).signum()
  }

  /// Where the whitespace from `start` ends, and where the last line in it starts.
  @inline(__always) private static func gap(at start: Int, in text: ByteView) -> (end: Int, lineStart: Int?) {
    var (end, lineStart) = (start, Int?.none)
    while end < text.count && text[end].isWhitespace {
      if text[end].isLineBreak { lineStart = end &+ 1 }
      end &+= 1
    }
    return (end, lineStart)
  }

  private static func lineAbove(_ offset: Int, in text: ByteView) -> (depth: Int, last: UInt8) {
    guard let end = text[..<offset].lastIndex(where: { !$0.isWhitespace }) else { return (0, .space) }
    let start = text[..<end].lastIndex(where: \.isLineBreak).map { $0 + 1 } ?? 0
    return (width(text.view(start..<text[start...].prefix(while: \.isSpaceOrTab).endIndex)), text[end])
  }

  private static func width(_ indentation: ByteView) -> Int { indentation.reduce(0) { $0 &+ ($1 == .tab ? 8 : 1) } }
}
