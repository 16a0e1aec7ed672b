/// An immutable UTF-8 text. Copies are free, and an edited rope shares what did not change with the original.
///
/// Every offset counts bytes. Text handed in must be valid UTF-8, and offsets must lie between scalars.
package struct Rope: Sendable {
  let root: RopeNode

  init(root: RopeNode) { self.root = root }

  package init() { root = .empty }

  package init(_ bytes: ArraySlice<UInt8>) { root = .root(bytes.withUnsafeBufferPointer(RopeNode.leaves)) }

  package init(_ string: String) {
    var string = string
    root = .root(string.withUTF8(RopeNode.leaves))
  }

  /// The length in bytes.
  package var count: Int { root.measure.bytes }
  package var isEmpty: Bool { count == 0 }
  package var string: String { string(in: 0..<count) }
  package var bytes: [UInt8] { bytes(in: 0..<count) }

  package func string(in range: Range<Int>) -> String { String(utf8: bytes(in: range)) }

  package func bytes(in range: Range<Int>) -> [UInt8] {
    var result: [UInt8] = []
    result.reserveCapacity(range.count)
    forEachChunk(in: range) { result.append(contentsOf: $0) }
    return result
  }

  /// Nil outside the text.
  package func byte(at offset: Int) -> UInt8? {
    guard offset >= 0 && offset < count else { return nil }
    let (start, bytes) = chunk(at: offset)
    return bytes[offset - start]
  }

  /// The scalar that starts at `offset`; nil at the end of the text.
  package func scalar(at offset: Int) -> Unicode.Scalar? {
    guard offset >= 0 && offset < count else { return nil }
    let (start, bytes) = chunk(at: offset)
    return bytes.withUnsafeBufferPointer { $0.scalar(at: $0.scalarStart(at: offset - start)) }
  }

  /// The scalar that ends at `offset`; nil at the start of the text.
  package func scalar(before offset: Int) -> Unicode.Scalar? { scalar(at: offset - 1) }

  /// The start of the scalar that `offset` lies in, after clamping it to the text.
  package func scalarStart(at offset: Int) -> Int {
    guard offset > 0 && offset < count else { return max(0, min(offset, count)) }
    let (start, bytes) = chunk(at: offset)
    return start + bytes.withUnsafeBufferPointer { $0.scalarStart(at: offset - start) }
  }

  /// The stored piece of whole scalars that holds the byte at `offset` (the last piece at the end of the text).
  package func chunk(at offset: Int) -> (start: Int, bytes: [UInt8]) {
    var (node, start) = (root, 0)
    while !node.isLeaf {
      var index = 0
      while index < node.children.count - 1 && start + node.children[index].measure.bytes <= offset {
        start += node.children[index].measure.bytes
        index += 1
      }
      node = node.children[index]
    }
    return (start, node.bytes)
  }

  /// Visits the bytes of `range` in order, a piece at a time.
  package func forEachChunk(in range: Range<Int>, _ body: (ByteView) -> Void) {
    func visit(_ node: RopeNode, from start: Int) {
      if node.isLeaf {
        let part = max(range.lowerBound - start, 0)..<min(range.upperBound - start, node.bytes.count)
        return node.bytes.withUnsafeBufferPointer { body($0.view(part)) }
      }
      // By index, since iterating would retain each child that it passes.
      var (start, index) = (start, 0)
      while index < node.children.count && start < range.upperBound {
        let end = start + node.children[index].measure.bytes
        if end > range.lowerBound { visit(node.children[index], from: start) }
        (start, index) = (end, index + 1)
      }
    }
    precondition(range.lowerBound >= 0 && range.upperBound <= count, "range outside the text")
    if !range.isEmpty { visit(root, from: 0) }
  }

  /// Compares bytes, so that differently composed accents differ.
  package func equals(_ other: ArraySlice<UInt8>) -> Bool {
    other.count == count && other.withUnsafeBufferPointer { matches($0, at: 0) }
  }

  /// Whether the text at `offset` starts with `other`.
  package func matches(_ other: ByteView, at offset: Int) -> Bool {
    guard offset + other.count <= count else { return false }
    var (compared, same) = (0, true)
    forEachChunk(in: offset..<offset + other.count) {
      same = same && ByteScan.equal($0, other.view(compared..<compared + $0.count))
      compared += $0.count
    }
    return same
  }

  /// Whether both are copies of one value. Equal texts need not be.
  package func isIdentical(to other: Rope) -> Bool { root === other.root }

  /// The same for copies of one value, for as long as one of them is kept.
  package var identity: ObjectIdentifier { ObjectIdentifier(root) }
}

extension Rope: Equatable {
  /// What one shares with the other is not read, as far as their trees have the same shape.
  package static func == (a: Rope, b: Rope) -> Bool {
    if a.isIdentical(to: b) { return true }
    guard a.root.measure == b.root.measure else { return false }
    let (mine, theirs) = (a.root.children, b.root.children)
    guard !mine.isEmpty, mine.elementsEqual(theirs, by: { $0.measure.bytes == $1.measure.bytes }) else {
      return a.matches(b, in: 0..<a.count)
    }
    return mine.elementsEqual(theirs) { Rope(root: $0) == Rope(root: $1) }
  }

  /// Whether both texts hold the same bytes in `range`.
  func matches(_ other: Rope, in range: Range<Int>) -> Bool {
    var offset = range.lowerBound
    while offset < range.upperBound {
      let (start, bytes) = chunk(at: offset)
      let part = offset - start..<min(bytes.count, range.upperBound - start)
      guard bytes.withUnsafeBufferPointer({ other.matches($0.view(part), at: offset) }) else { return false }
      offset += part.count
    }
    return true
  }
}
