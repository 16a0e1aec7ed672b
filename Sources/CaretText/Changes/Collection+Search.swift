extension RandomAccessCollection where Index == Int {
  /// The first index whose element passes `isPast`, or `endIndex`. Those that pass must all follow those that fail.
  @inlinable package func partitionPoint(where isPast: (Element) -> Bool) -> Int {
    var (low, high) = (startIndex, endIndex)
    while low < high {
      let middle = (low + high) / 2
      if isPast(self[middle]) { high = middle } else { low = middle + 1 }
    }
    return low
  }
}
