/// A whole file as git's binary patches hold it: a zlib stream in base 85.
enum BinaryPatch {
  private static let digits = Array(
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~".utf8)
  /// Each line starts with a letter that tells how many bytes it holds.
  private static let lineBytes = 52

  static func literal(_ bytes: [UInt8]) -> [UInt8] {
    let stream = zlib(bytes)
    var text = Array("literal \(bytes.count)\n".utf8)
    for start in stride(from: 0, to: stream.count, by: lineBytes) {
      let line = stream[start...].prefix(lineBytes)
      text.append(digits[9 + line.count])
      for group in stride(from: start, to: line.endIndex, by: 4) {
        let number = (group..<group + 4).reduce(0) { $0 << 8 | Int($1 < line.endIndex ? line[$1] : 0) }
        for power in [52_200_625, 614_125, 7225, 85, 1] { text.append(digits[number / power % 85]) }
      }
      text.append(UInt8(ascii: "\n"))
    }
    return text + [UInt8(ascii: "\n")]
  }

  /// Stored blocks, which compress nothing, and then the Adler-32 sum.
  private static func zlib(_ bytes: [UInt8]) -> [UInt8] {
    var (stream, rest): ([UInt8], _) = ([0x78, 0x01], bytes[...])
    repeat {
      let block = rest.prefix(0xFFFF)
      rest = rest.dropFirst(block.count)
      stream += [rest.isEmpty ? 1 : 0, block.count, block.count >> 8, ~block.count, ~block.count >> 8].map(
        UInt8.init(truncatingIfNeeded:))
      stream += block
    } while !rest.isEmpty
    var (low, high) = (1, 0)
    for byte in bytes {
      low = (low + Int(byte)) % 65521
      high = (high + low) % 65521
    }
    return stream + [high >> 8, high, low >> 8, low].map(UInt8.init(truncatingIfNeeded:))
  }
}
