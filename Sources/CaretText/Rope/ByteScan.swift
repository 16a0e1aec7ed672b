/// Comparing and counting bytes, sixteen at a time. The tests hold each function to a plain loop.
package enum ByteScan {
  private typealias Block = SIMD16<UInt8>

  /// How many bytes two texts share at their starts. It may end inside a scalar.
  package static func commonPrefix(_ a: ByteView, _ b: ByteView) -> Int {
    let limit = min(a.count, b.count)
    var length = 0
    while length &+ 32 <= limit {
      let (low, high) = (load(a, length) ^ load(b, length), load(a, length &+ 16) ^ load(b, length &+ 16))
      guard isZero(low | high) else { return length &+ (isZero(low) ? 16 &+ firstSet(high) : firstSet(low)) }
      length &+= 32
    }
    while length < limit && a[length] == b[length] { length += 1 }
    return length
  }

  /// How many bytes two texts share at their ends. It may start inside a scalar.
  package static func commonSuffix(_ a: ByteView, _ b: ByteView) -> Int {
    let limit = min(a.count, b.count)
    var length = 0
    while length + 16 <= limit, isZero(load(a, a.count - length - 16) ^ load(b, b.count - length - 16)) {
      length += 16
    }
    while length < limit && a[a.count - length - 1] == b[b.count - length - 1] { length += 1 }
    return length
  }

  package static func equal(_ a: ByteView, _ b: ByteView) -> Bool {
    a.count == b.count && commonPrefix(a, b) == a.count
  }

  package static func contains(_ byte: UInt8, in bytes: ByteView) -> Bool {
    var (offset, found) = (0, Block.zero)
    while offset + Block.scalarCount <= bytes.count {
      found |= ones(load(bytes, offset) .== Block(repeating: byte))
      offset &+= Block.scalarCount
      if offset & 0xFFF == 0 && !isZero(found) { return true }
    }
    return !isZero(found) || bytes.view(offset..<bytes.count).contains(byte)
  }

  /// The offset of the first CR or LF at or after `start`.
  package static func firstLineBreak(in bytes: ByteView, from start: Int) -> Int? {
    var offset = start
    while offset &+ 16 <= bytes.count {
      let block = load(bytes, offset)
      let breaks = ones((block .== Block(repeating: .lf)) .| (block .== Block(repeating: .cr)))
      guard isZero(breaks) else { return offset &+ firstSet(breaks) }
      offset &+= 16
    }
    while offset < bytes.count {
      if bytes[offset].isLineBreak { return offset }
      offset += 1
    }
    return nil
  }

  static func measure(_ bytes: ByteView) -> TextMeasure {
    guard let first = bytes.first else { return TextMeasure() }
    var (continuations, astral, breaks, feeds, returns) = (0, 0, 0, 0, 0)
    func count(_ byte: UInt8, after previous: UInt8) {
      if byte.isContinuation { continuations += 1 }
      if byte >= 0xF0 { astral += 1 }
      if byte == .cr || (byte == .lf && previous != .cr) { breaks += 1 }
      if byte == .lf { feeds += 1 }
      if byte == .cr { returns += 1 }
    }
    count(first, after: 0)
    var offset = 1
    while offset + 16 <= bytes.count {
      // A lane holds at most 255.
      let end = min(bytes.count - 15, offset + 255 * 16)
      var (continuationLanes, astralLanes, breakLanes) = (Block.zero, Block.zero, Block.zero)
      var (feedLanes, returnLanes) = (Block.zero, Block.zero)
      while offset < end {
        let (block, previous) = (load(bytes, offset), load(bytes, offset - 1))
        let (cr, high) = (Block(repeating: .cr), Block(repeating: 0xF0))
        continuationLanes &-= ones((block & Block(repeating: 0xC0)) .== Block(repeating: 0x80))
        astralLanes &-= ones((block & high) .== high)
        let (isLF, isCR) = (ones(block .== Block(repeating: .lf)), ones(block .== cr))
        breakLanes &-= isCR | (isLF & ~ones(previous .== cr))
        feedLanes &-= isLF
        returnLanes &-= isCR
        offset &+= 16
      }
      continuations += sum(continuationLanes)
      astral += sum(astralLanes)
      breaks += sum(breakLanes)
      feeds += sum(feedLanes)
      returns += sum(returnLanes)
    }
    for index in offset..<bytes.count { count(bytes[index], after: bytes[index - 1]) }
    let scalars = bytes.count - continuations
    return TextMeasure(
      bytes: bytes.count, utf16: scalars + astral, scalars: scalars, lineBreaks: breaks, lineFeeds: feeds,
      carriageReturns: returns,
      startsWithLF: first == .lf, endsWithCR: bytes[bytes.count - 1] == .cr)
  }

  @inline(__always) private static func load(_ bytes: ByteView, _ offset: Int) -> Block {
    UnsafeRawBufferPointer(bytes).loadUnaligned(fromByteOffset: offset, as: Block.self)
  }

  /// 0xFF in each lane that is set.
  @inline(__always) private static func ones(_ mask: SIMDMask<SIMD16<Int8>>) -> Block {
    unsafeBitCast(mask, to: Block.self)
  }

  @inline(__always) private static func isZero(_ block: Block) -> Bool {
    let halves = unsafeBitCast(block, to: SIMD2<UInt64>.self)
    return halves[0] | halves[1] == 0
  }

  /// The first lane that is not zero.
  @inline(__always) private static func firstSet(_ block: Block) -> Int {
    let halves = unsafeBitCast(block, to: SIMD2<UInt64>.self)
    let (low, high) = (halves[0].littleEndian.trailingZeroBitCount, halves[1].littleEndian.trailingZeroBitCount)
    return (low < 64 ? low : 64 &+ high) &>> 3
  }

  @inline(__always) private static func sum(_ lanes: Block) -> Int {
    let halves = unsafeBitCast(lanes, to: SIMD2<UInt64>.self)
    let low: UInt64 = 0x00FF_00FF_00FF_00FF
    let pairs = (halves[0] & low) &+ (halves[0] >> 8 & low) &+ (halves[1] & low) &+ (halves[1] >> 8 & low)
    return Int((pairs &* 0x0001_0001_0001_0001) >> 48)
  }
}
