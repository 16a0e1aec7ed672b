import CaretRPC
import CaretText
import CaretWorkspace

/// Finds the hunk that a person means, from where the cursor is.
struct HunkSearch {
  enum Direction: String, CaseIterable {
    /// The hunk on the cursor's line, or else the next.
    case here
    /// These two go around the ends of the text.
    case next, previous
  }

  let buffer: Buffer
  private let cursor: Int
  private let hunks: [(hunk: Hunk, range: Range<Int>, lines: ClosedRange<Int>)]
  private let noun: String

  init(_ call: Call) throws {
    let kinds = try call.hunkKinds()
    let buffer = try call.buffer()
    let text = buffer.document.text
    self.buffer = buffer
    cursor = try call.offset(call.params["position"], of: buffer)
    hunks = buffer.document.review.hunks.filter { kinds.contains($0.kind) }.map {
      ($0, $0.range(in: text), buffer.holding.lines(of: $0.range(in: text), in: text))
    }
    noun = kinds == [.conflict] ? "conflict" : "hunk"
  }

  func hunk(_ direction: Direction) throws -> Hunk {
    if direction == .here, let found = try? hunkOnLine() { return found }
    let (text, encoding) = (buffer.document.text, buffer.encoding)
    // An editor that holds lines has no place after the last, and goes to its start.
    let starts = hunks.map { found in
      let isPastEnd = text.position(at: found.range.lowerBound, encoding).line > found.lines.lowerBound
      return isPastEnd
        ? text.offset(at: Position(line: found.lines.lowerBound, character: 0), encoding) : found.range.lowerBound
    }
    guard !hunks.isEmpty else {
      throw RPCError.requestFailed("no \(noun) in \(buffer.fileName)", reason: "unknownHunk")
    }
    let index =
      direction == .previous
      ? starts.lastIndex { $0 < cursor } ?? hunks.count - 1 : starts.firstIndex { $0 > cursor } ?? 0
    return hunks[index].hunk
  }

  /// A conflict if there is one, and of several the nearest.
  func hunkOnLine() throws -> Hunk {
    let line = buffer.holding.lines(of: cursor..<cursor, in: buffer.document.text).lowerBound
    let rank = { (hunk: Hunk, range: Range<Int>) in
      (hunk.kind == .conflict ? 0 : 1, max(0, range.lowerBound - cursor, cursor - range.upperBound))
    }
    guard
      let found = hunks.filter({ $0.lines.contains(line) }).min(by: {
        rank($0.hunk, $0.range) < rank($1.hunk, $1.range)
      })
    else { throw RPCError.requestFailed("no \(noun) on this line", reason: "unknownHunk") }
    return found.hunk
  }
}
