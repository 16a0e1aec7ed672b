import CaretText

/// A place in a document, and the other text that could stand there.
///
///     text     let ⟦total⟧ = sum(⟦items⟧)      It holds only the pieces that differ. So what is typed between
///     pieces        count         rows         them belongs to both of its texts.
package struct Hunk: Sendable {
  package enum Kind: String, CaseIterable, Sendable {
    case change, undone, conflict

    /// Whether it holds text that would else be lost, so that only a person ends it.
    package var isLasting: Bool { self != .change }
  }

  /// The last deletion that touched a hunk, or the one that took all of its text, and the hunk as it was.
  struct Erasure: Sendable {
    let text: Rope
    let range: Range<Int>
    let pieces: [Edit]
    let isWhole: Bool
  }

  /// A text in which it had its lines, and its pieces there.
  struct Home: Sendable {
    let text: Rope
    let pieces: [Edit]
  }

  package internal(set) var id = 0
  package internal(set) var kind: Kind
  /// Nil until the change that made it is committed.
  package internal(set) var source: String?
  /// Of the document when it was last made or changed by a replacement.
  var revision = 0
  var erasure: Erasure?
  /// Set while the document lacks the lines of a lasting hunk.
  var home: Home?
  /// The text of its span before somebody typed in its pieces. A conflict has none.
  var untyped: ArraySlice<UInt8>?
  /// For a conflict that a change on disk made, its `key`.
  var conflictKey: Int?
  /// Where the first piece starts. A keystroke before the hunk changes only this.
  var start = 0
  /// Never empty; measured from `start`.
  private var relativePieces: [Edit] = []

  init(kind: Kind, source: String? = nil, pieces: [Edit]) {
    self.kind = kind
    self.source = source
    self.pieces = pieces
  }

  /// The edits that put the other text in place, in order.
  var pieces: [Edit] {
    get { relativePieces.map { $0.shifted(by: start) } }
    set {
      start = newValue[0].range.lowerBound
      relativePieces = newValue.map { $0.shifted(by: -start) }
    }
  }

  /// Of following a change that touches it.
  var followingCost: Int { 32 * relativePieces.count }

  /// Of making its other text, or putting that in place.
  package var swappingCost: Int { relativePieces.reduce(span.count) { $0 + 256 + $1.text.count } }

  /// From the first piece to the last.
  var span: Range<Int> { start..<start + relativePieces[relativePieces.count - 1].range.upperBound }

  /// What clients are shown: whole lines, but a conflict as the merge made it.
  package func range(in text: Rope) -> Range<Int> { kind == .conflict ? span : lines(in: text) }

  /// What could stand in `range(in:)`.
  package func other(in text: Rope) -> ArraySlice<UInt8> { text.bytes(in: range(in: text), applying: pieces) }

  func lines(in text: Rope) -> Range<Int> {
    let first = text.lineRange(at: start).lowerBound
    let last = relativePieces[relativePieces.count - 1].shifted(by: start)
    if last.endsBetweenLines(text.byte) { return first..<span.upperBound }
    let next = text.line(at: span.upperBound) + 1
    return first..<(next < text.lineCount ? text.lineStart(next) : text.count)
  }
}

extension Edit {
  /// Whether a line starts at its end, both before and after it is made. `byte` reads the text before.
  func endsBetweenLines(_ byte: (Int) -> UInt8?) -> Bool {
    func startsLine(after last: UInt8?) -> Bool {
      guard let last else { return true }
      return last == .lf || (last == .cr && byte(range.upperBound) != .lf)
    }
    return startsLine(after: byte(range.upperBound - 1)) && startsLine(after: text.last ?? byte(range.lowerBound - 1))
  }
}

extension Rope {
  /// The bytes of `range` after `edits`, which must lie in it.
  func bytes(in range: Range<Int>, applying edits: some Sequence<Edit>) -> ArraySlice<UInt8> {
    var result: [UInt8] = []
    var offset = range.lowerBound
    for edit in edits {
      forEachChunk(in: offset..<edit.range.lowerBound) { result += $0 }
      result += edit.text
      offset = edit.range.upperBound
    }
    forEachChunk(in: offset..<range.upperBound) { result += $0 }
    return result[...]
  }
}
