/// Shapes edits for a client that addresses text by line and character, and so cannot name the middle of a CRLF.
extension EditList {
  /// The same change by edits that neither split a CRLF of `before` nor make one of two halves. Beyond `limit` edits,
  /// the closest are joined along with the text between them, so that no answer is many times its document.
  package func addressable(in before: Rope, after: Rope, limit: Int) -> EditList {
    guard count > limit || before.root.measure.carriageReturns + after.root.measure.carriageReturns > 0 else {
      return self
    }
    var (old, new) = (RopeReader(before), RopeReader(after))
    let joinedGap = widestGapToJoin(limit: limit)
    var ranges: [(old: Range<Int>, new: Range<Int>)] = []
    ranges.reserveCapacity(Swift.min(count, limit))
    var (shift, isAltered) = (0, false)
    for span in spans {
      var (start, end) = (span.start, span.end)
      let shiftAfter = shift + span.text.count - (end - start)
      if old.splitsCRLF(at: start) || new.splitsCRLF(at: start + shift) { start -= 1 }
      if old.splitsCRLF(at: end) || new.splitsCRLF(at: end + shiftAfter) { end += 1 }
      if let last = ranges.last, start - last.old.upperBound <= joinedGap {
        ranges[ranges.count - 1] = (last.old.lowerBound..<end, last.new.lowerBound..<end + shiftAfter)
      } else {
        ranges.append((start..<end, start + shift..<end + shiftAfter))
      }
      isAltered = isAltered || start != span.start || end != span.end
      shift = shiftAfter
    }
    guard isAltered || ranges.count < count else { return self }
    var result = EditList()
    result.reserve(bytes: ranges.reduce(0) { $0 + $1.new.count })
    for range in ranges { result.append(range.old, copying: range.new, of: after) }
    return isAltered ? result.addressable(in: before, after: after, limit: .max) : result
  }

  /// The least power of two, less one, that leaves at most `limit` edits when gaps up to it are closed.
  private func widestGapToJoin(limit: Int) -> Int {
    guard count > limit else { return 0 }
    var gapsByBitLength = [Int](repeating: 0, count: Int.bitWidth)
    for index in 1..<count {
      gapsByBitLength[Int.bitWidth - (spans[index].start - spans[index - 1].end).leadingZeroBitCount] += 1
    }
    var (left, bits) = (count, 0)
    while left > limit {
      bits += 1
      left -= gapsByBitLength[bits]
    }
    return 1 << bits - 1
  }
}
