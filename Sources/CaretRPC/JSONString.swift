/// Scans and unescapes JSON strings sixteen bytes at a time. The tests hold it to jansson.
enum JSONString {
  private typealias Block = SIMD16<UInt8>

  /// The first quote, backslash or control character at or after `start`, or the end of `text`.
  static func firstToEscape(in text: UnsafeBufferPointer<UInt8>, from start: Int) -> Int {
    var offset = start
    while offset + 16 <= text.count {
      let block = UnsafeRawBufferPointer(text).loadUnaligned(fromByteOffset: offset, as: Block.self)
      let plain = leadingClearLanes(delimiters(block) .| ((block & Block(repeating: 0xE0)) .== Block.zero))
      if plain < 16 { return offset + plain }
      offset += 16
    }
    while offset < text.count, text[offset] >= 0x20, text[offset] != quote, text[offset] != backslash { offset += 1 }
    return offset
  }

  /// Unescapes, where it lies, the string whose content starts at `start`, and checks its UTF-8.
  /// A lone surrogate reads as U+FFFD.
  ///
  /// - Returns: where the unescaped content ends, and the offset of the closing quote.
  static func unescape(_ bytes: UnsafeMutableBufferPointer<UInt8>, from start: Int) throws(RPCError) -> (
    end: Int, quote: Int
  ) {
    var read = start
    var write = start
    let raw = UnsafeMutableRawBufferPointer(bytes)
    while true {
      // A whole block may be stored only where it cannot land on bytes that are still to be read.
      while read &+ 16 <= bytes.count && (read == write || read &- write >= 16) {
        let block = raw.loadUnaligned(fromByteOffset: read, as: Block.self)
        raw.storeBytes(of: block, toByteOffset: write, as: Block.self)
        // As signed bytes, both control characters and all that is not ASCII lie below the space.
        let odd = unsafeBitCast(block, to: SIMD16<Int8>.self) .< SIMD16<Int8>(repeating: 0x20)
        let plain = leadingClearLanes(delimiters(block) .| odd)
        read &+= plain
        write &+= plain
        if plain < 16 { break }
      }
      guard read < bytes.count else { throw .parseError("a string has no closing quote") }
      switch bytes[read] {
      case quote: return (write, read)
      case backslash: try unescapeOne(bytes, &read, &write)
      case ..<0x20: throw .parseError("a string holds a raw control character at byte \(read)")
      case ..<0x80:
        bytes[write] = bytes[read]
        read &+= 1
        write &+= 1
      default:
        repeat {
          guard let length = validLength(bytes, at: read) else { throw .parseError("invalid UTF-8 at byte \(read)") }
          for index in 0..<length { bytes[write &+ index] = bytes[read &+ index] }
          read &+= length
          write &+= length
        } while read < bytes.count && bytes[read] >= 0x80
      }
    }
  }

  private static var quote: UInt8 { 0x22 }
  private static var backslash: UInt8 { 0x5C }

  @inline(__always)
  private static func unescapeOne(_ bytes: UnsafeMutableBufferPointer<UInt8>, _ read: inout Int, _ write: inout Int)
    throws(RPCError)
  {
    let letter = read &+ 1 < bytes.count ? bytes[read &+ 1] : 0
    switch Unicode.Scalar(letter) {
    case "n": bytes[write] = 0x0A
    case "\"", "\\", "/": bytes[write] = letter
    case "t": bytes[write] = 0x09
    case "r": bytes[write] = 0x0D
    case "b": bytes[write] = 0x08
    case "f": bytes[write] = 0x0C
    default:
      guard var value = codeUnit(bytes, at: read) else { throw .parseError("invalid escape at byte \(read)") }
      read += 6
      if value & 0xFC00 == 0xD800, let low = codeUnit(bytes, at: read), low & 0xFC00 == 0xDC00 {
        value = 0x10000 + (value & 0x3FF) << 10 + low & 0x3FF
        read += 6
      }
      UTF8.encode(Unicode.Scalar(value) ?? "\u{FFFD}") {
        bytes[write] = $0
        write += 1
      }
      return
    }
    read &+= 2
    write &+= 1
  }

  /// The value of a `\uXXXX` at `offset`.
  private static func codeUnit(_ bytes: UnsafeMutableBufferPointer<UInt8>, at offset: Int) -> UInt32? {
    guard offset + 6 <= bytes.count, bytes[offset] == backslash, bytes[offset + 1] == UInt8(ascii: "u") else {
      return nil
    }
    var value: UInt32 = 0
    for digit in bytes[offset + 2..<offset + 6] {
      switch Unicode.Scalar(digit) {
      case "0"..."9": value = value << 4 | UInt32(digit & 0xF)
      case "a"..."f", "A"..."F": value = value << 4 | UInt32(digit & 0xF + 9)
      default: return nil
      }
    }
    return value
  }

  /// The length of the multi-byte scalar at `offset`; nil if it is cut off, overlong, a surrogate or out of range.
  @inline(__always) private static func validLength(_ bytes: UnsafeMutableBufferPointer<UInt8>, at offset: Int) -> Int?
  {
    let lead = bytes[offset]
    let length = (~lead).leadingZeroBitCount
    guard lead >= 0xC2, lead <= 0xF4, offset + length <= bytes.count else { return nil }
    let second = bytes[offset + 1]
    let low: UInt8 = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80
    let high: UInt8 = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF
    guard second >= low, second <= high else { return nil }
    for index in 2..<length where bytes[offset + index] & 0xC0 != 0x80 { return nil }
    return length
  }

  @inline(__always) private static func delimiters(_ block: Block) -> SIMDMask<SIMD16<Int8>> {
    (block .== Block(repeating: quote)) .| (block .== Block(repeating: backslash))
  }

  @inline(__always) private static func leadingClearLanes(_ mask: SIMDMask<SIMD16<Int8>>) -> Int {
    let halves = unsafeBitCast(mask, to: SIMD2<UInt64>.self)
    let (low, high) = (halves[0].littleEndian, halves[1].littleEndian)
    if low | high == 0 { return 16 }
    return low != 0 ? low.trailingZeroBitCount >> 3 : 8 &+ high.trailingZeroBitCount >> 3
  }
}
