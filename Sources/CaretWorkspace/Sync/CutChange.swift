import CaretRebase

/// Cuts a long change into pieces, for an editor that cannot take all of it between two keys.
///
///     text      ─────── ‸ ──────────────────────────┼────────┼────┼──┤
///     pieces                 the rest                   3rd    2nd 1st
///
/// The pieces double in size, so an editor gets as many as it has time for. The typist's own lines are in the rest, which
/// the selections follow. No cut parts moved text from its new place.
extension TextChange {
  /// In the unit of `weight`. A lighter change is not cut.
  static let lightestCut = 1024
  private static let firstPiece = 256
  private static let mostPieces = 5

  /// Roughly what an editor has to do for it, counted in small edits.
  var weight: Int { edits.count + edits.footprint / 256 }

  /// Changes that do the same, one after another. The last has what lies around `place`.
  func pieces(sparing place: Int) -> [TextChange] {
    guard weight > Self.lightestCut else { return [self] }
    let segments = map.segments
    let own = map.segmentIndex(at: place)
    let isFromEnd = own < segments.count / 2
    let spared = own + (isFromEnd ? 1 : -1) * min(Self.firstPiece, segments.count / 8)
    let cuts = isFromEnd ? closedSegments.filter { $0 > spared }.reversed() : closedSegments.filter { $0 < spared }
    var pieces: [TextChange] = []
    var done = isFromEnd ? segments.count - 1 : 0
    for cut in cuts where pieces.count < Self.mostPieces {
      let weight = abs(cut - done) + abs(segments[cut].new - segments[done].new) / 256
      let size = Self.firstPiece << pieces.count
      let isDue = weight >= 2 * size || (weight >= size && partsBlocks(segments[cut]))
      guard isDue || (cut == cuts.last && cut != done) else { continue }
      let (first, last) = (min(cut, done), max(cut, done))
      let lag = isFromEnd ? segments[first].new - segments[first].old : 0
      pieces.append(part(from: first, to: last, of: pieces.last?.after ?? before, lagging: lag))
      done = cut
    }
    guard let text = pieces.last?.after else { return [self] }
    let rest = isFromEnd ? (0, done) : (done, segments.count - 1)
    return pieces + [part(from: rest.0, to: rest.1, of: text, lagging: 0, giving: after)]
  }

  /// Whether a line with no indentation starts in it. A cut there leaves no block indented in two ways.
  private func partsBlocks(_ segment: PositionMap.Segment) -> Bool {
    let bytes = before.bytes(in: (segment.old..<segment.oldEnd).prefix(4096))
    return zip(bytes, bytes.dropFirst()).contains { $0.isLineBreak && !$1.isWhitespace }
  }

  /// The indices of those that nothing moves across, and that are too long for a CRLF to form around them.
  private var closedSegments: [Int] {
    var (passed, result) = (0, [Int]())
    for block in map.blocks.indices {
      if map.blocks[block].rank == block && passed == block {
        result += map.blocks[block].segments.filter { map.segments[$0].length > 1 }
      }
      passed = max(passed, map.blocks[block].rank + 1)
    }
    return result
  }

  /// What it does between two segments, to a `text` that still has that part as it was.
  ///
  /// - Parameter lag: by how much the edits before that part, which `text` lacks, would make it grow.
  private func part(from first: Int, to last: Int, of text: Rope, lagging lag: Int, giving result: Rope? = nil)
    -> TextChange
  {
    let shift = map.segments[first].new - map.segments[first].old - lag
    var segments = map.segments[first...last].map {
      PositionMap.Segment(old: $0.old + shift, new: $0.new - lag, length: $0.length)
    }
    segments[0] = PositionMap.Segment(old: 0, new: 0, length: segments[0].oldEnd)
    segments[last - first].length = text.count - segments[last - first].old
    var reader = RopeReader(after)
    return TextChange(map: PositionMap(segments), in: text, after: result) {
      if $2.isEmpty { $0.append($1) } else { reader.copy($2.shifted(by: lag), over: $1, into: &$0) }
    }
  }
}
