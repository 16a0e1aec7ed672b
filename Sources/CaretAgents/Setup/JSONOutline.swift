import CaretRPC
import CaretText

/// Where the values of a JSON text lie, which jansson does not tell. It checks nothing: jansson must accept `syntax`.
struct JSONOutline {
  /// An array's element, or an object's member.
  struct Item {
    /// With a member's key.
    let range: Range<Int>
    let key: String?
    let value: Range<Int>
  }

  /// The text with blanks in place of its byte order mark and its comments.
  private(set) var syntax: [UInt8]

  init(_ text: [UInt8], hasComments: Bool) {
    syntax = text
    if text.starts(with: "\u{FEFF}".utf8) { blank(0..<3) }
    var offset = 0
    while hasComments && offset < text.count {
      let rest = text[offset...]
      var end = text[offset] == UInt8(ascii: "\"") ? endOfString(at: offset) : offset + 1
      if rest.starts(with: "//".utf8) {
        end = rest.firstIndex(where: \.isLineBreak) ?? text.count
        blank(offset..<end)
      } else if rest.starts(with: "/*".utf8), let close = rest.dropFirst(2).firstRange(of: "*/".utf8) {
        end = close.upperBound
        blank(offset..<end)
      }
      offset = end
    }
  }

  var root: Range<Int> { value(from: 0) }

  func items(of container: Range<Int>) -> [Item] {
    let isObject = syntax[container].first == UInt8(ascii: "{")
    var items: [Item] = []
    var start = token(from: container.lowerBound + 1)
    while start < container.upperBound - 1 {
      let first = value(from: start)
      let last = isObject ? value(from: token(from: first.upperBound) + 1) : first
      let key = isObject ? (try? JSON(parsing: Array(syntax[first])))?.stringValue : nil
      items.append(Item(range: start..<last.upperBound, key: key, value: last))
      start = token(from: token(from: last.upperBound) + 1)
    }
    return items
  }

  /// The first offset from there on that is no blank.
  func token(from offset: Int) -> Int { syntax.dropFirst(offset).firstIndex { !$0.isWhitespace } ?? syntax.count }

  private func value(from offset: Int) -> Range<Int> {
    let start = token(from: offset)
    var (end, depth) = (start, 0)
    while end < syntax.count {
      switch Unicode.Scalar(syntax[end]) {
      case "\"": end = endOfString(at: end) - 1
      case "{", "[": depth += 1
      case "}" where depth > 0, "]" where depth > 0: depth -= 1
      case "}", "]", ",", ":", " ", "\t", "\r", "\n": if depth == 0 { return start..<end }
      default: break
      }
      end += 1
    }
    return start..<end
  }

  private func endOfString(at start: Int) -> Int {
    var end = start + 1
    while end < syntax.count && syntax[end] != UInt8(ascii: "\"") { end += syntax[end] == UInt8(ascii: "\\") ? 2 : 1 }
    return min(end + 1, syntax.count)
  }

  private mutating func blank(_ range: Range<Int>) {
    for offset in range where !syntax[offset].isLineBreak { syntax[offset] = .space }
  }
}
