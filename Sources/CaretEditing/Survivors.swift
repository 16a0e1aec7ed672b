import CaretText

/// Which bytes of one text are still in a later one, and where. Unlike a `PositionMap` it holds no text, and two of
/// them compose, so that any number of changes can be kept as one.
struct Survivors: Sendable {
  typealias Segment = PositionMap.Segment

  /// In the order of the old text, disjoint in both.
  private(set) var segments: [Segment]

  init(_ map: PositionMap) { segments = map.segments }

  /// The last segment runs on past the end of any text.
  init(_ edits: EditList) {
    segments = []
    var (old, new) = (0, 0)
    edits.forEachEdit { range, text in
      segments.append(Segment(old: old, new: new, length: range.lowerBound - old))
      (old, new) = (range.upperBound, new + range.lowerBound - old + text.count)
    }
    segments.append(Segment(old: old, new: new, length: documentSizeLimit))
  }

  init(unsorted: [Segment]) { segments = unsorted.filter { $0.length > 0 }.sorted { $0.old < $1.old } }

  var reversed: Survivors { Survivors(unsorted: segments.map { Segment(old: $0.new, new: $0.old, length: $0.length) }) }

  /// The parts of `range` that survive, in their old order.
  func parts(of range: Range<Int>) -> [Segment] {
    var parts: [Segment] = []
    forEachPart(of: range) { parts.append($0) }
    return parts
  }

  /// Where `offset` goes with its neighbour on that `side`; failing that, with the other; failing that, it follows
  /// the last text before it that survives.
  func map(_ offset: Int, sticking side: Side) -> Int {
    let left = image(ofByte: offset - 1).map { $0 + 1 }
    let right = image(ofByte: offset)
    if let found = side == .left ? left ?? right : right ?? left { return found }
    let index = segments.partitionPoint { $0.old > offset }
    return index > 0 ? segments[index - 1].newEnd : 0
  }

  /// The ends of a selection stick inward.
  func map(_ selection: Selection) -> Selection {
    let end = map(selection.end, sticking: .left)
    return selection.covering((selection.isEmpty ? end : min(end, map(selection.start, sticking: .right)))..<end)
  }

  func composed(with next: Survivors) -> Survivors {
    var result = Survivors(unsorted: [])
    for segment in segments {
      next.forEachPart(of: segment.new..<segment.newEnd) { part in
        let old = segment.old + part.old - segment.new
        if let last = result.segments.last, last.oldEnd == old, last.newEnd == part.new {
          result.segments[result.segments.count - 1].length += part.length
        } else {
          result.segments.append(Segment(old: old, new: part.new, length: part.length))
        }
      }
    }
    return result
  }

  private func image(ofByte offset: Int) -> Int? {
    let index = segments.partitionPoint { $0.oldEnd > offset }
    guard index < segments.count, segments[index].old <= offset else { return nil }
    return segments[index].new + offset - segments[index].old
  }

  private func forEachPart(of range: Range<Int>, _ body: (Segment) -> Void) {
    var index = segments.partitionPoint { $0.oldEnd > range.lowerBound }
    while index < segments.count && segments[index].old < range.upperBound {
      let segment = segments[index]
      let part = range.clamped(to: segment.old..<segment.oldEnd)
      if !part.isEmpty {
        body(Segment(old: part.lowerBound, new: segment.new + part.lowerBound - segment.old, length: part.count))
      }
      index += 1
    }
  }
}

/// The changes that others have made since some text. Adding one costs next to nothing, however many there are.
struct Drift: Sendable {
  /// With more changes than this, neighbours of like size are composed, which leaves logarithmically many.
  private static let mostChanges = 40

  private var changes: [Survivors] = []

  var isEmpty: Bool { changes.isEmpty }
  var footprint: Int { changes.reduce(0) { $0 + $1.segments.count } * MemoryLayout<Survivors.Segment>.stride }

  /// All the changes as one; nil if there are none.
  var total: Survivors? {
    changes.last.map { last in changes.dropLast().reversed().reduce(last) { $1.composed(with: $0) } }
  }

  mutating func append(_ change: Survivors) {
    changes.append(change)
    guard changes.count > Self.mostChanges else { return }
    changes = changes.reduce(into: []) { kept, change in
      var change = change
      while let last = kept.last, last.segments.count <= 2 * change.segments.count + 2 {
        change = kept.removeLast().composed(with: change)
      }
      kept.append(change)
    }
  }
}
