import CLinux

extension [UInt8] {
  /// As `ranges(of:)`, at the speed of the C library.
  package func places(of part: ArraySlice<UInt8>) -> [Range<Int>] {
    guard !part.isEmpty else { return [] }
    return withUnsafeBytes { text in
      part.withUnsafeBytes { part in
        var (found, start) = ([Range<Int>](), 0)
        while let base = text.baseAddress,
          let place = caret_find(base + start, text.count - start, part.baseAddress, part.count)
        {
          start = place - base + part.count
          found.append(start - part.count..<start)
        }
        return found
      }
    }
  }
}
