import CaretRebase

/// The lines of a file that an agent was shown in full or wrote itself, wherever they are by now.
struct SeenLines {
  /// So much of the end of a line too long for a page must be in a text that keeps that line.
  private static let endLength = 64

  private var hashes: Set<Int> = []

  mutating func add(_ lines: Range<Int>, of text: Rope) {
    let end = lines.upperBound < text.lineCount ? text.lineStart(lines.upperBound) : text.count
    add(text.bytes(in: text.lineStart(lines.lowerBound)..<end)[...])
  }

  mutating func add(_ text: ArraySlice<UInt8>) { hashes.formUnion(text.split(separator: .lf).map(\.hashValue)) }

  /// The first line, from 0, that `change` would drop although the agent has not seen it. Such a text was most likely
  /// made from one page.
  func firstDropped(by change: TextChange, pageBytes: Int) -> Int? {
    for block in LineDiff(change).blocks {
      let lines = block.removed.map { $0.dropLast($0.last == .lf ? 1 : 0) }
      let unseen = lines.indices.filter { !lines[$0].isEmpty && !hashes.contains(lines[$0].hashValue) }
      let cut = unseen.first { index in
        let end = lines[index].suffix(Self.endLength)
        return lines[index].count > pageBytes && !block.added.contains { $0.firstRange(of: end) != nil }
      }
      if let index = unseen.count > block.added.count ? unseen.first : cut {
        return change.before.line(at: block.range.lowerBound) + index
      }
    }
    return nil
  }
}
