/// One replacement: a range of the text before, and what takes its place.
package struct Edit: Equatable, Sendable {
  package var range: Range<Int>
  package var text: ArraySlice<UInt8>

  package init(_ range: Range<Int>, text: ArraySlice<UInt8>) {
    self.range = range
    self.text = text
  }

  package init(_ range: Range<Int>, _ string: String) { self.init(range, text: ArraySlice(string.utf8)) }

  package func shifted(by distance: Int) -> Edit { Edit(range.shifted(by: distance), text: text) }
}

/// Ascending, disjoint edits, all measured in the text before. Edits that touch are stored as one.
package struct EditList: Equatable, Sendable {
  /// An edit whose text lies in the list's pool, so that a million edits are two allocations.
  struct Span: Equatable {
    var start: Int
    var end: Int
    var text: Range<Int>
  }

  private(set) var spans: [Span] = []
  private(set) var pool: [UInt8] = []
  /// How many bytes longer the text becomes.
  package private(set) var growth = 0

  package init() {}

  /// `edits` must be ascending and disjoint.
  package init(_ edits: [Edit]) {
    for edit in edits { append(edit.range, text: edit.text) }
  }

  /// Roughly the bytes that this list keeps alive.
  package var footprint: Int { pool.count + spans.count * MemoryLayout<Span>.stride }

  package mutating func reserve(edits: Int = 0, bytes: Int = 0) {
    spans.reserveCapacity(edits)
    pool.reserveCapacity(bytes)
  }

  /// Adds an edit at or after the end of the last one.
  package mutating func append(_ range: Range<Int>, view text: ByteView) {
    if range.isEmpty && text.isEmpty { return }
    let textStart = pool.count
    if text.count > 1 { pool.append(contentsOf: text) } else if let byte = text.first { pool.append(byte) }
    growth += text.count - range.count
    if let last = spans.last, last.end >= range.lowerBound {
      precondition(last.end == range.lowerBound, "edits overlap or are out of order")
      spans[spans.count - 1] = Span(start: last.start, end: range.upperBound, text: last.text.lowerBound..<pool.count)
    } else {
      spans.append(Span(start: range.lowerBound, end: range.upperBound, text: textStart..<pool.count))
    }
  }

  package mutating func append(_ range: Range<Int>, text: ArraySlice<UInt8> = []) {
    text.withUnsafeBufferPointer { append(range, view: $0) }
  }

  /// Adds an edit whose new text is `part` of `source`.
  package mutating func append(_ range: Range<Int>, copying part: Range<Int>, of source: Rope) {
    append(range)
    source.forEachChunk(in: part) { append(range.upperBound..<range.upperBound, view: $0) }
  }

  /// What one edit replaces.
  package func range(at index: Int) -> Range<Int> { spans[index].start..<spans[index].end }

  /// Visits each edit, or those with the indices in `part`, without the reference counting that iterating costs.
  package func forEachEdit(in part: Range<Int>? = nil, _ body: (_ range: Range<Int>, _ text: ByteView) -> Void) {
    pool.withUnsafeBufferPointer { pool in
      for span in spans[part ?? indices] { body(span.start..<span.end, pool.view(span.text)) }
    }
  }
}

extension EditList: RandomAccessCollection {
  package var startIndex: Int { 0 }
  package var endIndex: Int { spans.count }

  package subscript(index: Int) -> Edit { Edit(spans[index].start..<spans[index].end, text: pool[spans[index].text]) }
}
