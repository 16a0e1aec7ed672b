import CaretText

/// The form that `patch` and `git apply` read.
extension LineDiff {
  /// The diff of a file of that name, with `context` unchanged lines around each block. Equal texts give no bytes.
  package func unified(name: [UInt8], context: Int = 3) -> [UInt8] {
    guard !blocks.isEmpty else { return [] }
    let name = Array(name.drop { $0 == UInt8(ascii: "/") })
    return "--- \(Self.quoted("a/".utf8 + name))\n+++ \(Self.quoted("b/".utf8 + name))\n".utf8 + hunks(context: context)
  }

  /// The same without the two lines that name the file.
  package func hunks(context: Int = 3) -> [UInt8] {
    var output: [UInt8] = []
    var oldLine = 0
    var newLine = 0
    var done = 0
    for (range, group) in groups(context: context) {
      let skipped = lineCount(in: done..<range.lowerBound)
      var lines: [(mark: UInt8, text: ArraySlice<UInt8>)] = []
      done = range.lowerBound
      for block in group {
        lines += before.lfLines(in: done..<block.range.lowerBound).map { (.space, $0) }
        lines += block.removed.map { (Self.minus, $0) } + block.added.map { (Self.plus, $0) }
        done = block.range.upperBound
      }
      lines += before.lfLines(in: done..<range.upperBound).map { (.space, $0) }
      done = range.upperBound

      let oldCount = lines.count { $0.mark != Self.plus }
      let newCount = lines.count { $0.mark != Self.minus }
      output += "@@ -\(Self.span(oldLine + skipped, oldCount)) +\(Self.span(newLine + skipped, newCount)) @@\n".utf8
      for (mark, text) in lines {
        output.append(mark)
        output += text
        if text.last != .lf { output += "\n\\ No newline at end of file\n".utf8 }
      }
      oldLine += skipped + oldCount
      newLine += skipped + newCount
    }
    return output
  }

  private static var plus: UInt8 { UInt8(ascii: "+") }
  private static var minus: UInt8 { UInt8(ascii: "-") }

  /// Blocks whose contexts meet are shown together. Each range takes in the context.
  private func groups(context: Int) -> [(range: Range<Int>, blocks: [Block])] {
    var groups: [(range: Range<Int>, blocks: [Block])] = []
    for block in blocks {
      var start = block.range.lowerBound
      var end = block.range.upperBound
      for _ in 0..<context {
        start = before.startOfLFLine(at: max(0, start - 1))
        end = before.endOfLFLine(at: end)
      }
      if let previous = groups.last?.range, previous.upperBound >= start {
        groups[groups.count - 1].range = previous.lowerBound..<end
        groups[groups.count - 1].blocks.append(block)
      } else {
        groups.append((start..<end, [block]))
      }
    }
    return groups
  }

  private func lineCount(in range: Range<Int>) -> Int {
    var count = 0
    before.forEachChunk(in: range) { count += $0.count { $0 == .lf } }
    return count
  }

  /// An empty span is named by the line before it.
  private static func span(_ linesBefore: Int, _ count: Int) -> String {
    count == 1 ? "\(linesBefore + 1)" : "\(count == 0 ? linesBefore : linesBefore + 1),\(count)"
  }

  /// The name is quoted as in C if it has a blank, a quote, a backslash or any byte but plain ASCII.
  package static func quoted(_ name: [UInt8]) -> String {
    let isPlain = { (byte: UInt8) in (0x20..<0x7F).contains(byte) && !#""\"#.utf8.contains(byte) }
    let escaped = name.map { isPlain($0) ? String(Unicode.Scalar($0)) : "\\\($0 >> 6)\($0 >> 3 & 7)\($0 & 7)" }
    let quote = name.contains(.space) || !name.allSatisfy(isPlain) ? "\"" : ""
    return quote + escaped.joined() + quote
  }
}
