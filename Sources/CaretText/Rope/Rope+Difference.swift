extension Rope {
  /// What is left of each text without the start and the end that they share. It splits no scalar and no CRLF.
  package func difference(from old: Rope) -> (old: Range<Int>, new: Range<Int>) {
    let shortest = Swift.min(count, old.count)
    var head = 0
    while head < shortest {
      let (mine, theirs) = (chunk(at: head), old.chunk(at: head))
      let (a, b) = (mine.bytes[(head - mine.start)...], theirs.bytes[(head - theirs.start)...])
      let shared = a.withUnsafeBufferPointer { a in b.withUnsafeBufferPointer { ByteScan.commonPrefix(a, $0) } }
      head += shared
      if shared < Swift.min(a.count, b.count) { break }
    }
    while !isSeam(head) || !old.isSeam(head) { head -= 1 }

    var tail = 0
    while head + tail < shortest {
      let (mine, theirs) = (chunk(at: count - tail - 1), old.chunk(at: old.count - tail - 1))
      let (a, b) = (mine.bytes[..<(count - tail - mine.start)], theirs.bytes[..<(old.count - tail - theirs.start)])
      let shared = a.withUnsafeBufferPointer { a in b.withUnsafeBufferPointer { ByteScan.commonSuffix(a, $0) } }
      tail += shared
      if shared < Swift.min(a.count, b.count) { break }
    }
    tail = Swift.min(tail, shortest - head)
    while !isSeam(count - tail) || !old.isSeam(old.count - tail) { tail -= 1 }
    return (head..<old.count - tail, head..<count - tail)
  }

  /// What is left of it without the start and the end that it shares with `other`. It may split a scalar.
  package func difference(from other: ByteView) -> Range<Int> {
    let shortest = Swift.min(count, other.count)
    var (head, tail) = (0, 0)
    // In stretches, since a walk cannot be cut short.
    while head < shortest, case let end = Swift.min(shortest, head + (64 << 10)) {
      var start = head
      forEachChunk(in: head..<end) {
        if head == start { head += ByteScan.commonPrefix($0, other.view(head..<other.count)) }
        start += $0.count
      }
      if head < end { break }
    }
    while head + tail < shortest, case let bytes = chunk(at: count - tail - 1).bytes {
      let shared = bytes.withUnsafeBufferPointer { ByteScan.commonSuffix($0, other.view(0..<other.count - tail)) }
      tail += shared
      if shared < bytes.count { break }
    }
    return head..<count - Swift.min(tail, shortest - head)
  }

  /// The length of the line end that the text ends with; 0 if there is none.
  package func finalLineEnd(_ encoding: PositionEncoding) -> Int {
    guard byte(at: count - 1) == .lf else { return encoding.lineEnds == .any && byte(at: count - 1) == .cr ? 1 : 0 }
    return encoding.lineEnds != .lf && splitsCRLF(at: count - 1) ? 2 : 1
  }

  private func isSeam(_ offset: Int) -> Bool { byte(at: offset)?.isContinuation != true && !splitsCRLF(at: offset) }
}
