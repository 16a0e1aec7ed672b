/// The size of a stretch of text in every unit that positions use. Measures of neighbours add up.
struct TextMeasure: Equatable, Sendable {
  var bytes = 0
  var utf16 = 0
  var scalars = 0
  /// A CRLF counts once, at its CR.
  var lineBreaks = 0
  var lineFeeds = 0
  var carriageReturns = 0
  var startsWithLF = false
  var endsWithCR = false

  static func + (left: TextMeasure, right: TextMeasure) -> TextMeasure {
    if left.bytes == 0 { return right }
    if right.bytes == 0 { return left }
    return TextMeasure(
      bytes: left.bytes &+ right.bytes, utf16: left.utf16 &+ right.utf16, scalars: left.scalars &+ right.scalars,
      lineBreaks: left.lineBreaks &+ right.lineBreaks &- (left.endsWithCR && right.startsWithLF ? 1 : 0),
      lineFeeds: left.lineFeeds &+ right.lineFeeds, carriageReturns: left.carriageReturns &+ right.carriageReturns,
      startsWithLF: left.startsWithLF, endsWithCR: right.endsWithCR)
  }

  var crlfs: Int { lineFeeds + carriageReturns - lineBreaks }

  func units(_ encoding: PositionEncoding) -> Int {
    switch encoding.unit {
    case .utf8: bytes
    case .utf16: utf16
    case .utf32: scalars
    }
  }
}
