extension UInt8 {
  /// A comma or a semicolon.
  var isSeparator: Bool { self == UInt8(ascii: ",") || self == UInt8(ascii: ";") }
  var isDigit: Bool { self &- UInt8(ascii: "0") < 10 }
  /// An ASCII letter, or any byte of a character beyond ASCII.
  var isLetter: Bool { self >= 0x80 || (self | 0x20) &- UInt8(ascii: "a") < 26 }
  var isASCIIWordByte: Bool { self < 0x80 && (isLetter || isDigit || self == UInt8(ascii: "_")) }
}
