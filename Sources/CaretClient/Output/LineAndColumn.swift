import CaretRPC
import CaretText

/// A place as an editor's status bar shows it. Both count from 1, and a column is one grapheme, be it a tab or wide.
package struct LineAndColumn: CustomStringConvertible {
  let line: Int
  let column: Int

  package init(parsing word: String) throws(Failure) {
    let numbers = word.split(separator: ":", omittingEmptySubsequences: false).map { Int($0) ?? 0 }
    guard numbers.count == 2, numbers[0] >= 1, numbers[1] >= 1 else {
      throw Failure("\(RPCError.quoted(word)) is no position: write LINE:COL, both counted from 1")
    }
    line = numbers[0]
    column = numbers[1]
  }

  package init(at offset: Int, in text: Rope) {
    line = text.line(at: offset) + 1
    column = Self.boundaries(from: text.lineStart(line - 1), through: offset, in: text).count { _ in true }
  }

  package var description: String { "\(line):\(column)" }

  package var json: JSON { ["line": .int(line), "column": .int(column)] }

  /// Throws if the text has no such place.
  package func offset(in text: Rope) throws(Failure) -> Int {
    guard line <= text.lineCount else { throw Failure("no line \(line): the last is \(text.lineCount)") }
    let end = text.lineEnd(line - 1)
    let columns = Self.boundaries(from: text.lineStart(line - 1), through: end, in: text)
    guard let offset = columns.dropFirst(column - 1).first(where: { _ in true }) else {
      throw Failure("no column \(column): line \(line) ends at \(LineAndColumn(at: end, in: text))")
    }
    return offset
  }

  private static func boundaries(from start: Int, through end: Int, in text: Rope) -> some Sequence<Int> {
    sequence(first: start) { $0 < end ? text.graphemeBoundary(after: $0) : nil }
  }
}
