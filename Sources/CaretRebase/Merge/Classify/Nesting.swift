import CaretText

/// How many more brackets of each kind a text opens than it closes.
struct Nesting: Equatable {
  static var zero: Nesting { Nesting([]) }

  private var counts: SIMD4<Int32>

  init(_ text: ArraySlice<UInt8>) {
    var (round, square, curly): (Int32, Int32, Int32) = (0, 0, 0)
    text.withUnsafeBufferPointer { bytes in
      for byte in bytes {
        let balance = { (open: Unicode.Scalar, close: Unicode.Scalar) -> Int32 in
          (byte == UInt8(ascii: open) ? 1 : 0) &- (byte == UInt8(ascii: close) ? 1 : 0)
        }
        round &+= balance("(", ")")
        square &+= balance("[", "]")
        curly &+= balance("{", "}")
      }
    }
    counts = SIMD4(round, square, curly, 0)
  }

  var total: Int { Int(counts.wrappedSum()) }

  static func + (a: Nesting, b: Nesting) -> Nesting {
    var sum = a
    sum.counts &+= b.counts
    return sum
  }

  static func - (a: Nesting, b: Nesting) -> Nesting {
    var difference = a
    difference.counts &-= b.counts
    return difference
  }
}
