import CaretText

/// Finds the long stretches that two texts share, in order and at memory speed, so that the cost of a diff follows
/// the change and not the file.
struct EqualStretches {
  /// Shorter stretches are left to the tokens.
  private static let shortest = 1024
  /// This much of each end is left to the tokens too: it may belong to a block that moved.
  private static let margin = 256
  /// After a difference, the old text is sampled this far apart, in a window that grows until the texts agree again.
  private static let stride = 128
  private static let firstWindow = 2048
  /// A twin of a stretch's start is looked for this far before it. It counts from the shortest length to the longest.
  private static let twinReach = 16 << 10
  private static let shortestTwin = 32
  private static let longestTwin = 4096

  private let old: ByteView
  private let new: ByteView
  /// How many more bytes the search for copies may read. After that, all is left to the tokens.
  private var budget: Int

  init(old: ByteView, new: ByteView) {
    (self.old, self.new) = (old, new)
    budget = 1_000_000 + 4 * (old.count + new.count)
  }

  func find() -> [Segment] {
    let prefix = ByteScan.commonPrefix(old, new)
    let suffix = ByteScan.commonSuffix(old.view(prefix..<old.count), new.view(prefix..<new.count))
    var middle = EqualStretches(old: old.view(0..<old.count - suffix), new: new.view(0..<new.count - suffix))
    var found = [Segment(old: 0, new: 0, length: prefix)]
    while let last = found.last, let next = middle.next(old: last.oldEnd, new: last.newEnd) { found.append(next) }
    found.append(Segment(old: middle.old.count, new: middle.new.count, length: suffix))
    let long = found.filter { $0.length >= Self.shortest }
    return zip([Segment(old: 0, new: 0, length: 0)] + long, long).map(withoutTwinStart)
      .filter { $0.length >= Self.shortest }.map(withoutMargins)
  }

  /// A stretch may start with the end of one block in the old text and that of its twin in the new. So whatever of its
  /// start also stands in the changed text before it is left to the tokens, which can tell by the heads.
  private func withoutTwinStart(after previous: Segment, _ stretch: Segment) -> Segment {
    let core = old.view((stretch.old + Self.margin..<stretch.oldEnd).prefix(Self.longestTwin))
    var shared = 0
    for (text, gap) in [(old, previous.oldEnd..<stretch.old), (new, previous.newEnd..<stretch.new)] {
      let places = gap.suffix(Self.twinReach)
      var place = places.lowerBound
      while let found = Self.place(of: core, in: text, among: place..<max(place, places.upperBound)) {
        let same = ByteScan.commonPrefix(core, text.view(found..<text.count))
        if same >= Self.shortestTwin { shared = max(shared, same) }
        place = found + max(1, same)
      }
    }
    return Segment(old: stretch.old + shared, new: stretch.new + shared, length: stretch.length - shared)
  }

  private func withoutMargins(_ stretch: Segment) -> Segment {
    let cut = { (offset: Int) in
      let start = old.scalarStart(at: offset)
      return old[start] == .lf && old[start - 1] == .cr ? start - 1 : start
    }
    let start = cut(stretch.old + Self.margin)
    return Segment(
      old: start, new: stretch.new + start - stretch.old, length: cut(stretch.oldEnd - Self.margin) - start)
  }

  private mutating func next(old oldStart: Int, new newStart: Int) -> Segment? {
    guard min(old.count - oldStart, new.count - newStart) >= Self.shortest else { return nil }
    var window = Self.firstWindow
    while true {
      let oldWindow = oldStart..<min(oldStart + window, old.count - 16)
      let newWindow = newStart..<min(newStart + window, new.count - 16)
      if let found = search(oldWindow, newWindow) { return found }
      if window >= max(old.count - oldStart, new.count - newStart) || budget <= 0 { return nil }
      // Each search reads again what the last one did, which counts once that is much.
      window *= window < 1 << 20 ? 4 : 16
    }
  }

  private mutating func search(_ oldWindow: Range<Int>, _ newWindow: Range<Int>) -> Segment? {
    // Sixteen slots a sample, so that most probes find an empty one.
    let bits = Int.bitWidth - (oldWindow.count * 16 / Self.stride).leadingZeroBitCount
    var samples = [Int32](repeating: -1, count: 1 << bits)
    // A bit for each slot that is taken. For a long window only this fits in the processor's cache.
    var taken = [UInt64](repeating: 0, count: samples.count / 64 + 1)
    for offset in Swift.stride(from: oldWindow.lowerBound, to: oldWindow.upperBound, by: Self.stride).reversed() {
      let slot = Self.slot(old, offset, bits)
      samples[slot] = Int32(offset)
      taken[slot >> 6] |= 1 &<< UInt64(truncatingIfNeeded: slot)
    }
    var offset = newWindow.lowerBound
    while offset < newWindow.upperBound {
      let slot = Self.slot(new, offset, bits)
      guard taken[slot >> 6] &>> UInt64(truncatingIfNeeded: slot) & 1 != 0, case let sample = Int(samples[slot]),
        Self.word(old, sample) == Self.word(new, offset)
      else {
        offset &+= 1
        continue
      }
      let ahead = ByteScan.commonPrefix(old.view(sample..<old.count), new.view(offset..<new.count))
      if ahead >= Self.shortest && !repeats(at: sample) {
        let behind = ByteScan.commonSuffix(
          old.view(oldWindow.lowerBound..<sample), new.view(newWindow.lowerBound..<offset))
        let stretch = Segment(old: sample - behind, new: offset - behind, length: behind + ahead)
        let skipped = max(stretch.old - oldWindow.lowerBound, stretch.new - newWindow.lowerBound)
        if !hasCopy(stretch, within: 2 * skipped) { return stretch }
      }
      offset += ahead
    }
    return nil
  }

  /// Whether its text stands a second time nearby, as the body of two like functions does. Then the texts may have been
  /// joined at the wrong copy, and only the tokens around them can tell.
  private mutating func hasCopy(_ stretch: Segment, within reach: Int) -> Bool {
    guard budget > 0 else { return true }
    let core = old.view(stretch.old + Self.margin..<stretch.oldEnd - Self.margin)
    for (text, start) in [(old, stretch.old + Self.margin), (new, stretch.new + Self.margin)] {
      var places = max(0, start - reach)..<min(start + reach, text.count - core.count) + 1
      budget -= places.count
      while let place = Self.place(of: core, in: text, among: places) {
        places = place + 1..<places.upperBound
        guard place != start else { continue }
        let same = ByteScan.commonPrefix(core, text.view(place..<text.count))
        budget -= same
        if same == core.count || budget <= 0 { return true }
      }
      if budget <= 0 { return true }
    }
    return false
  }

  /// The first of `places` where the first eight bytes of `pattern` stand. Eight bytes must follow each place.
  private static func place(of pattern: ByteView, in text: ByteView, among places: Range<Int>) -> Int? {
    typealias Lanes = SIMD16<UInt8>
    let lanes = { UnsafeRawBufferPointer(text).loadUnaligned(fromByteOffset: $0, as: Lanes.self) }
    let (head, first, last) = (word(pattern, 0), Lanes(repeating: pattern[0]), Lanes(repeating: pattern[7]))
    var start = places.lowerBound
    while start < places.upperBound {
      let end = min(start &+ Lanes.scalarCount, places.upperBound)
      defer { start = end }
      if end &- start == Lanes.scalarCount {
        let hits = unsafeBitCast((lanes(start) .== first) .& (lanes(start &+ 7) .== last), to: SIMD2<UInt64>.self)
        if hits[0] | hits[1] == 0 { continue }
      }
      for place in start..<end where word(text, place) == head { return place }
    }
    return nil
  }

  /// Text with a short period agrees with itself at many shifts, so only the tokens can tell which is meant.
  private func repeats(at offset: Int) -> Bool {
    let half = Self.shortest / 2
    return (offset + 1..<offset + half).contains {
      Self.word(old, $0) == Self.word(old, offset)
        && ByteScan.equal(old.view(offset..<offset + half), old.view($0..<$0 + half))
    }
  }

  @inline(__always) private static func word(_ text: ByteView, _ offset: Int) -> UInt64 {
    UnsafeRawBufferPointer(text).loadUnaligned(fromByteOffset: offset, as: UInt64.self)
  }

  @inline(__always) private static func slot(_ text: ByteView, _ offset: Int, _ bits: Int) -> Int {
    let hash = word(text, offset) &* 0x9E37_79B9_7F4A_7C15 &+ word(text, offset &+ 8) &* 0xC2B2_AE3D_27D4_EB4F
    return Int(truncatingIfNeeded: hash &>> UInt64(truncatingIfNeeded: 64 &- bits))
  }
}
