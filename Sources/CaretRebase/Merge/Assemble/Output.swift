import CaretText

/// The result of a merge as it is written, and where each of its bytes came from.
struct Output {
  private(set) var bytes: [UInt8] = []
  /// From the live text to the result, in the order of the result.
  private(set) var typed: [Segment] = []
  /// From the replacement to the result, ascending in both.
  private(set) var kept: [Segment] = []

  private let versions: Versions

  init(_ versions: Versions) {
    self.versions = versions
    bytes.reserveCapacity(max(versions.live.length, versions.incoming.length) + 1024)
  }

  mutating func write(_ text: ArraySlice<UInt8>) { bytes += text }

  /// Writes a text that has much of some live bytes in it, which a diff finds.
  mutating func write(_ text: ArraySlice<UInt8>, inPlaceOf range: Range<Int>) {
    let old = Rope(versions.live.bytes[range.clamped(to: 0..<versions.live.length)])
    let shared = TextChange(from: old, to: text).map.segments.filter { $0.length > 0 }.sorted { $0.new < $1.new }
    typed += shared.map { Segment(old: range.lowerBound + $0.old, new: bytes.count + $0.new, length: $0.length) }
    bytes += text
  }

  mutating func copy(_ range: Range<Int>, of side: Versions.Side) {
    let text = versions[side]
    let real = range.clamped(to: 0..<text.length)
    if !real.isEmpty {
      let segment = Segment(old: real.lowerBound, new: bytes.count, length: real.count)
      if side == .live { typed.keep(segment) } else if segment.old >= kept.last?.oldEnd ?? 0 { kept.keep(segment) }
    }
    bytes += text.bytes[range]
  }

  /// Takes back all from `offset` on, and returns it.
  @discardableResult mutating func cut(from offset: Int) -> [UInt8] {
    func cut(_ segments: inout [Segment]) {
      while let last = segments.last, last.newEnd > offset {
        segments.removeLast()
        if last.new < offset { segments.append(Segment(old: last.old, new: last.new, length: offset - last.new)) }
      }
    }
    cut(&typed)
    cut(&kept)
    defer { bytes.removeLast(bytes.count - offset) }
    return Array(bytes[offset...])
  }

  /// Takes off the line end that `Lines` added.
  mutating func finish() {
    guard bytes.last?.isLineBreak == true else { return }
    cut(from: bytes.count - (bytes.suffix(2) == [.cr, .lf] ? 2 : 1))
  }
}
