import CICU

/// Reads text so that letter case, Unicode normalization and the kind of quote make no difference.
@usableFromInline package enum Folding {
  /// No scalar decomposes into more.
  private static var longestDecomposition: Int { 4 }

  /// One ASCII quote for all three; any other byte is itself.
  @inlinable package static func quote(_ byte: UInt8) -> UInt8 {
    byte == UInt8(ascii: "'") || byte == UInt8(ascii: "`") ? UInt8(ascii: "\"") : byte
  }

  @inlinable package static func forEachScalar(of text: ByteView, _ body: (UInt32) -> Void) {
    var offset = 0
    while offset < text.count {
      let byte = text[offset]
      if byte < 0x80 {
        body(UInt32(byte &- 0x41 < 26 ? byte | 0x20 : quote(byte)))
      } else {
        forEachPart(of: text.scalar(at: offset).value, body)
      }
      offset &+= byte.scalarLength
    }
  }

  package static func scalars(of text: [UInt8]) -> [UInt32] {
    var scalars: [UInt32] = []
    text.withUnsafeBufferPointer { forEachScalar(of: $0) { scalars.append($0) } }
    return scalars
  }

  @usableFromInline static func forEachPart(of scalar: UInt32, _ body: (UInt32) -> Void) {
    let curlyQuotes: ClosedRange<UInt32> = 0x2018...0x201F
    if curlyQuotes.contains(scalar) { return body(UInt32(UInt8(ascii: "\""))) }
    withUnsafeTemporaryAllocation(of: UInt32.self, capacity: longestDecomposition) { parts in
      let count = Int(caret_scalar_decompose(scalar, parts.baseAddress, Int32(parts.count)))
      if count == 0 { body(caret_scalar_fold(scalar)) }
      for index in 0..<count { body(caret_scalar_fold(parts[index])) }
    }
  }
}
