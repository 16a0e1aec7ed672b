import CaretText

/// How many more brackets of each kind a text opens than it closes.
struct Nesting: Equatable {
  static var zero: Nesting { Nesting([]) }

  private var counts = SIMD4<Int32>.zero

  init(_ text: ArraySlice<UInt8>) {
    // The three kinds differ in these two bits.
    for byte in text where byte.nesting != 0 { counts[Int(byte >> 5 & 3)] &+= Int32(byte.nesting) }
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
