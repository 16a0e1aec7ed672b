/// Borrowed UTF-8. Valid only inside the call that hands it out.
@usableFromInline package typealias ByteView = UnsafeBufferPointer<UInt8>

extension UInt8 {
  @inlinable package static var lf: UInt8 { 0x0A }
  @inlinable package static var cr: UInt8 { 0x0D }
  @inlinable package static var space: UInt8 { 0x20 }
  @inlinable package static var tab: UInt8 { 0x09 }

  @inlinable package var isLineBreak: Bool { self == .lf || self == .cr }
  @inlinable package var isSpaceOrTab: Bool { self == .space || self == .tab }
  @inlinable package var isWhitespace: Bool { self == .space || (self >= .tab && self <= .cr) }
  /// An ASCII letter, digit or underscore, or any byte of a character beyond ASCII.
  @inlinable package var isWordByte: Bool {
    self >= 0x80 || (self | 0x20) &- 0x61 < 26 || self &- 0x30 < 10 || self == 0x5F
  }
  /// 1 for `(`, `[` and `{`; -1 for `)`, `]` and `}`; otherwise 0.
  @inlinable package var nesting: Int {
    self == 0x28 || self | 0x20 == 0x7B ? 1 : self == 0x29 || self | 0x20 == 0x7D ? -1 : 0
  }
  /// True for every byte of a scalar but its first.
  @inlinable package var isContinuation: Bool { self & 0xC0 == 0x80 }
  /// The length of the scalar that starts with this byte.
  @inlinable package var scalarLength: Int { self < 0x80 ? 1 : (~self).leadingZeroBitCount }
}

extension UnsafeBufferPointer where Element == UInt8 {
  /// The bytes in `range`, counted from zero again.
  @inlinable package func view(_ range: Range<Int>) -> ByteView { ByteView(rebasing: self[range]) }

  /// The scalar that starts at `offset`.
  @inlinable package func scalar(at offset: Int) -> Unicode.Scalar {
    let lead = self[offset]
    if lead < 0x80 { return Unicode.Scalar(lead) }
    let length = lead.scalarLength
    var value = UInt32(lead & (0x7F >> UInt8(truncatingIfNeeded: length)))
    for index in offset + 1..<offset + length { value = value << 6 | UInt32(self[index] & 0x3F) }
    return Unicode.Scalar(value) ?? "\u{FFFD}"
  }

  /// The start of the scalar that `offset` lies in.
  @inlinable package func scalarStart(at offset: Int) -> Int {
    var start = offset
    while start > 0 && start < count && self[start].isContinuation { start -= 1 }
    return start
  }
}

extension String {
  /// The text of some UTF-8; broken sequences read as U+FFFD.
  @inlinable package init(utf8 bytes: some Collection<UInt8>) { self.init(decoding: bytes, as: UTF8.self) }
}

extension ArraySlice<UInt8> {
  package var isUTF8: Bool { withUnsafeBufferPointer { (try? UTF8Span(validating: $0.span)) != nil } }

  /// Like `==`, which compares a byte at a time.
  package func equals(_ other: ArraySlice<UInt8>) -> Bool {
    withUnsafeBufferPointer { mine in other.withUnsafeBufferPointer { ByteScan.equal(mine, $0) } }
  }
}
