import CaretText

/// Finds where the tokens of a text lie. In ASCII it works on a bit for each of 64 bytes, with no branch for each byte:
///
///     text     if (size > 10)
///     starts   1..11....1.1.1
///     ends     .1.1...1.1..11
struct TokenCutter {
  /// Signed, so bytes outside ASCII are negative.
  private typealias Lanes = SIMD16<Int8>
  private typealias Mask = SIMDMask<SIMD16<Int8>>

  /// The most bytes, and so tokens, in one step.
  static var stride: Int { 64 }

  private let text: ByteView
  private var offset: Int
  /// The line breaks since the last token.
  private var breaks: Int

  init(_ text: ByteView, from start: Int) {
    self.text = text
    offset = start
    breaks = start == 0 ? 2 : 0
  }

  var isDone: Bool { offset >= text.count }

  /// Gives the next tokens, if any start within `stride` bytes.
  @inline(__always) mutating func step(_ give: (Tokens.Extent) -> Void) {
    if !stepByBits(give) { stepByBytes(give) }
  }

  /// The plain way, for any text. The tests hold the other to it.
  @inline(__always) mutating func stepByBytes(_ give: (Tokens.Extent) -> Void) {
    let limit = min(text.count, offset &+ Self.stride)
    while offset < limit {
      let (start, byte) = (offset, text[offset])
      offset &+= 1
      if byte.isWhitespace {
        if byte == .lf || (byte == .cr && (offset == text.count || text[offset] != .lf)) { breaks &+= 1 }
        continue
      }
      if byte.isASCIIWordByte {
        while offset < text.count && text[offset].isASCIIWordByte { offset &+= 1 }
      }
      if byte >= 0x80 || (offset < text.count && text[offset] >= 0x80) {
        offset = Self.endOfToken(in: text, from: start)
      }
      give(Tokens.Extent(start..<offset, breaksBefore: breaks, isLoneMark: byte < 0x80 && !byte.isASCIIWordByte))
      breaks = 0
    }
  }

  /// False, with nothing done, unless the next bytes are ASCII and hold a whole token.
  @inline(__always) private mutating func stepByBits(_ give: (Tokens.Extent) -> Void) -> Bool {
    guard offset &+ Self.stride < text.count else { return false }
    guard Self.bits((lanes(0) | lanes(16) | lanes(32) | lanes(48)) .< Lanes.zero) == 0 else { return false }
    let word = bits {
      Self.within(lanes($0) | Self.all(" "), "a", "z") .| Self.within(lanes($0), "0", "9")
        .| (lanes($0) .== Self.all("_"))
    }
    let filled = ~bits { Self.within(lanes($0), "\t", "\r") .| (lanes($0) .== Self.all(" ")) }
    var lineEnds = bits {
      (lanes($0) .== Self.all("\n")) .| ((lanes($0) .== Self.all("\r")) .& (lanes($0 &+ 1) .!= Self.all("\n")))
    }
    var starts = filled & ~(word & word &<< 1)
    // What follows the last byte is not known, so no token ends there.
    var ends = filled & ~(word & word &>> 1) & (.max &>> 1)
    guard ends != 0 else { return false }
    let first = offset
    repeat {
      let start = starts.trailingZeroBitCount
      let passed = lineEnds & (starts ^ (starts &- 1))
      breaks &+= (passed != 0 ? 1 : 0) &+ (passed & (passed &- 1) != 0 ? 1 : 0)
      offset = first &+ ends.trailingZeroBitCount &+ 1
      give(Tokens.Extent(first &+ start..<offset, breaksBefore: breaks, isLoneMark: word &>> start & 1 == 0))
      breaks = 0
      lineEnds ^= passed
      starts &= starts &- 1
      ends &= ends &- 1
    } while ends != 0
    return true
  }

  @inline(__always) private func lanes(_ distance: Int) -> Lanes {
    UnsafeRawBufferPointer(text).loadUnaligned(fromByteOffset: offset &+ distance, as: Lanes.self)
  }

  /// A bit for each of the next 64 bytes, from a test of the sixteen at a distance.
  @inline(__always) private func bits(_ test: (_ distance: Int) -> Mask) -> UInt64 {
    Self.bits(test(0)) | Self.bits(test(16)) &<< 16 | Self.bits(test(32)) &<< 32 | Self.bits(test(48)) &<< 48
  }

  @inline(__always) private static func bits(_ mask: Mask) -> UInt64 {
    let halves = unsafeBitCast(mask, to: SIMD2<UInt64>.self)
    // The product has one bit of each lane in its top byte.
    let gather = { (half: UInt64) in ((half.littleEndian & 0x8040_2010_0804_0201) &* 0x0101_0101_0101_0101) &>> 56 }
    return gather(halves[0]) | gather(halves[1]) &<< 8
  }

  @inline(__always) private static func within(_ lanes: Lanes, _ low: Unicode.Scalar, _ high: Unicode.Scalar) -> Mask {
    (lanes .>= all(low)) .& (lanes .<= all(high))
  }

  /// A comparison with this is one instruction. With a bare number it compiles to a loop over the lanes.
  @inline(__always) private static func all(_ character: Unicode.Scalar) -> Lanes {
    Lanes(repeating: Int8(truncatingIfNeeded: character.value))
  }

  @inline(never) private static func endOfToken(in text: ByteView, from start: Int) -> Int {
    let scalar = text.scalar(at: start)
    // Emoji and flags join by rules of their own.
    if (0x1F000..<0x20000).contains(scalar.value) { return Graphemes.boundary(in: text, after: start) }
    let isWord = CharacterClass(scalar) == .letter
    var end = start + text[start].scalarLength
    while end < text.count {
      let next = CharacterClass(text.scalar(at: end))
      guard next == .extending || (isWord && next == .letter) else { break }
      end += text[end].scalarLength
    }
    return end
  }
}
