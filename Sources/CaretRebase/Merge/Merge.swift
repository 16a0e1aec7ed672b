import CaretText

/// A replacement made from an older text, joined with what was typed since.
///
/// It takes three steps, each in a folder of its name:
///
/// 1. Classify (`Versions`, `Region`): line up the base with each side, and find the regions that either changed.
/// 2. Decide (`Plan`): settle each region by the rules, check the outcome, and widen what conflicts.
/// 3. Assemble (`Assembly`): patch the live text into the replacement, indented as its block now is.
///
/// Live text is never dropped, and markers are never written.
package struct Merge: Sendable {
  /// A place where the live text stayed although the incoming side wanted another.
  package struct Conflict: Equatable, Sendable {
    /// The live text's place in the result.
    package var range: Range<Int>
    package var base: ArraySlice<UInt8>
    package var incoming: ArraySlice<UInt8>

    package init(range: Range<Int>, base: ArraySlice<UInt8>, incoming: ArraySlice<UInt8>) {
      self.range = range
      self.base = base
      self.incoming = incoming
    }
  }

  /// From the live text to the result.
  package let change: TextChange
  /// In the order of the result.
  package let conflicts: [Conflict]
  /// From the replacement to the result.
  package let adjustments: EditList

  package init(change: TextChange, conflicts: [Conflict] = [], adjustments: EditList = EditList()) {
    self.change = change
    self.conflicts = conflicts
    self.adjustments = adjustments
  }

  /// - Parameters:
  ///   - incoming: the change from the base to the replacement.
  ///   - edits: the edits from the base to `live`.
  package init(_ incoming: TextChange, into live: Rope, editedBy edits: EditList) {
    guard !edits.isEmpty else {
      self.init(change: incoming)
      return
    }
    guard incoming.after != live else {
      self.init(change: TextChange(EditList(), in: live))
      return
    }
    guard !incoming.edits.isEmpty else {
      self.init(change: TextChange(EditList(), in: live), adjustments: edits)
      return
    }
    let typing = TextChange(edits.narrowingLines(of: incoming.before), in: incoming.before, after: live)
    let (versions, patches) = Plan.best(for: Versions(typing: typing, incoming: incoming))
    self = Assembly(patches, versions).merge(typing: typing, incoming: incoming)
  }

  /// - Parameters:
  ///   - typing: the change from the base to the live text.
  ///   - adjusted: the change from the replacement to the result.
  ///   - typed: where bytes of the live text were put in the result. All others go by way of the base.
  init(typing: TextChange, incoming: TextChange, adjusted: TextChange, typed: [Segment], conflicts: [Conflict] = []) {
    var segments = typing.map.reversed.composed(with: incoming.map).composed(with: adjusted.map).segments
    segments = Self.overlaid(segments, with: typed.filter { $0.length > 0 }.sorted { $0.old < $1.old })
    let change = TextChange(map: PositionMap(segments), from: typing.after, to: adjusted.after)
    self.init(change: change, conflicts: conflicts, adjustments: adjusted.edits)
  }

  /// `segments`, with `others` in place of whatever they say about the same old bytes.
  private static func overlaid(_ segments: [Segment], with others: [Segment]) -> [Segment] {
    guard let end = segments.last else { return segments }
    var result = [Segment(old: 0, new: 0, length: 0)]
    result.reserveCapacity(segments.count + 2 * others.count + 2)
    var rest = others[...]
    func keep(_ segment: Segment, until limit: Int) {
      let start = max(segment.old, result[result.count - 1].oldEnd)
      let length = min(segment.oldEnd, limit) - start
      guard length > 0 || (segment.length == 0 && length == 0) else { return }
      result.keep(Segment(old: start, new: segment.new + start - segment.old, length: length))
    }
    for segment in segments {
      while let other = rest.first, other.old < segment.oldEnd {
        keep(segment, until: other.old)
        result.keep(rest.removeFirst())
      }
      keep(segment, until: .max)
    }
    result.keep(Segment(old: end.oldEnd, new: end.newEnd, length: 0))
    return result
  }
}
