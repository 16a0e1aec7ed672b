package enum LineEnding: String, CaseIterable, Sendable {
  case lf = "\n"
  case crlf = "\r\n"
  case cr = "\r"

  /// The commonest ending among the first lines; nil if no line ends near the start.
  package init?(usualIn text: ArraySlice<UInt8>) {
    let end = text.dropFirst(1 << 16).firstIndex { !$0.isContinuation && $0 != .lf } ?? text.endIndex
    guard let usual = Rope(text[..<end]).usualLineEnding else { return nil }
    self = usual
  }

  package var bytes: [UInt8] { Array(rawValue.utf8) }

  /// `text` with every line end replaced by this one.
  package func applied(to text: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    if self == .lf && !text.has(.cr) { return text }
    let ending = bytes
    return text.withUnsafeBufferPointer { source in
      var result: [UInt8] = []
      result.reserveCapacity(source.count)
      var start = 0
      while let end = ByteScan.firstLineBreak(in: source, from: start) {
        result.append(contentsOf: source.view(start..<end))
        result.append(contentsOf: ending)
        start = end + (source[end] == .cr && end + 1 < source.count && source[end + 1] == .lf ? 2 : 1)
      }
      result.append(contentsOf: source.view(start..<source.count))
      return result[...]
    }
  }
}

extension Rope {
  /// The commonest ending among the first lines, or nil if the text is one line. Beside LFs, a lone CR is data.
  package var usualLineEnding: LineEnding? {
    let sampledLines = 15
    let endings = (0..<min(lineCount - 1, sampledLines)).map { line -> LineEnding in
      let end = lineEnd(line)
      return byte(at: end) == .lf ? .lf : byte(at: end + 1) == .lf ? .crlf : .cr
    }
    let usual = endings.max { a, b in endings.count(where: { $0 == a }) < endings.count(where: { $0 == b }) }
    guard usual == .cr, let first = bytes(in: 0..<Swift.min(count, 1 << 16)).firstIndex(of: .lf) else { return usual }
    return byte(at: first - 1) == .cr ? .crlf : .lf
  }
}
