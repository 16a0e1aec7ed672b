import CaretText

/// A replacement made from an older text, joined with what was typed since.
///
/// A long text is first cut down to an `Abridgement`. Then it takes four steps, each in a folder of its name:
///
/// 1. Classify (`Versions`, `Region`): line up the base with each side, and find the regions that either changed.
/// 2. Decide (`Plan`): settle each region by the rules, and widen what conflicts.
/// 3. Assemble (`Assembly`): patch the live text into the replacement, indented as its block now is.
/// 4. Audit (`Audit`, `Footing`, `TypedLines`, `Ancestry`): account for every edit of both sides. What it cannot
///    account for is decided again, as a conflict.
///
/// Live text is never dropped, and markers are never written.
package struct Merge: Sendable {
  /// A place where the live text stayed although the incoming side wanted another.
  package struct Conflict: Equatable, Sendable {
    /// The live text's place in the result.
    package var range: Range<Int>
    package var base: ArraySlice<UInt8>
    package var incoming: ArraySlice<UInt8>
    /// Whether all of the replacement applied here, and `incoming` is only its new name for a typed word.
    package var isRename = false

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
    self.init(incoming, into: live, editedBy: edits, keeping: Abridgement.Reach())
  }

  /// The same for a few seconds of typing, whose typist waits. In a long text it reads only the lines near that.
  package init(_ incoming: TextChange, into live: Rope, editedJustNowBy edits: EditList) {
    self.init(incoming, into: live, editedBy: edits, keeping: Abridgement.Reach(rewording: nil))
  }

  /// For tests: it abridges even the shortest text, down to so many lines around the typing.
  package init(_ incoming: TextChange, into live: Rope, editedBy edits: EditList, context: Int) {
    let reach = Abridgement.Reach(typing: context, rewording: min(context, 2), shortestText: 0, shortestStretch: 1)
    self.init(incoming, into: live, editedBy: edits, keeping: reach)
  }

  private init(_ incoming: TextChange, into live: Rope, editedBy edits: EditList, keeping reach: Abridgement.Reach) {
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
    var abridgement = Abridgement(typing: typing, incoming: incoming, reach: reach)
    self = abridgement?.merge() ?? Merge(typing: typing, incoming: incoming) { $0.settle($1) }
  }

  /// - Parameters:
  ///   - mayTurn: whether it may be tried with the two sides in each other's place.
  ///   - rules: what settles a region. Tests break them, to show that the audit needs none to be right.
  init(
    typing: TextChange, incoming: TextChange, mayTurn: Bool = true, leftOut: @escaping Names.LeftOut = { _ in [] },
    rules: @escaping Plan.Rules
  ) {
    let versions = Versions(typing: typing, incoming: incoming)
    let names = Names(versions, typing: typing, incoming: incoming, leftOut: leftOut)
    let twins = Twins(versions, typing: typing, incoming: incoming)
    var plan = Plan(versions, rules: rules, disputing: names.disputes + twins.disputes + versions.brokenEnclosures())
    while true {
      let assembly = Assembly(plan.patches(), versions)
      let adjusted = assembly.adjusting(incoming.after)
      let faults = Audit(typing: typing, incoming: incoming, adjusted: adjusted, conflicts: assembly.reported).faults()
      if plan.revise(for: faults, narrowly: true) { continue }
      let merge = assembly.merge(typing: typing, incoming: incoming, adjusted: adjusted)
      let round = Round(merge, adjusted: adjusted)
      let misplaced =
        Footing.faults(in: round, versions) + Ancestry.faults(in: round, typing: typing, incoming: incoming, versions)
      if plan.revise(for: misplaced + versions.halfMoves(among: assembly.reported), narrowly: false) { continue }
      let turned =
        mayTurn ? Merge(following: typing, incoming: incoming, over: assembly.reported, leftOut: leftOut) : nil
      self = (turned ?? merge).offering(names.renames)
      return
    }
  }

  /// Only the replacement's moves are followed. So if all old lines that conflict were cut and pasted, the two sides
  /// change places. Nil unless that leaves no conflict.
  private init?(
    following typing: TextChange, incoming: TextChange, over conflicts: [Four<Range<Int>>],
    leftOut: @escaping Names.LeftOut
  ) {
    guard !conflicts.isEmpty, typing.edits.count > 1 else { return nil }
    let moving = TextChange(from: typing.before, to: typing.after.bytes[...])
    let isMoved = { (conflict: Four<Range<Int>>) in
      moving.map.parts(of: conflict.base).contains { !conflict.live.touches($0.new..<$0.newEnd) }
    }
    guard moving.map.hasMoves, conflicts.contains(where: isMoved),
      conflicts.allSatisfy({ $0.base.isEmpty || isMoved($0) })
    else { return nil }
    let turned = Merge(typing: incoming, incoming: moving, mayTurn: false, leftOut: leftOut) { $0.settle($1) }
    guard turned.conflicts.isEmpty else { return nil }
    self.init(
      change: TextChange(from: typing.after, to: turned.change.after.bytes[...]), adjustments: turned.change.edits)
  }

  /// Without the conflicts that are echoes: the replacement has the start of what is being typed, as one of the texts
  /// that its writer has `seen` had it.
  package func withoutEchoes(of seen: [Rope]) -> Merge {
    guard !conflicts.isEmpty, !seen.isEmpty else { return self }
    let origins = change.map.reversed
    let pasts = seen.map { TextChange(from: change.before, to: $0.bytes[...]) }
    let real = conflicts.filter { conflict in
      let start = conflict.incoming.dropLast(conflict.incoming.reversed().prefix(while: \.isWhitespace).count)
      guard !start.isEmpty, conflict.base.visibleCount <= start.visibleCount,
        change.after.bytes(in: conflict.range).starts(with: start),
        let typed = origins.image(ofByte: conflict.range.lowerBound)
      else { return true }
      return !pasts.contains { past in
        let parts = past.map.parts(of: typed..<typed + conflict.range.count)
        guard let first = parts.first, first.old == typed, first.new + start.count <= past.after.count else {
          return false
        }
        let kept = parts.flatMap { past.after.bytes(in: $0.new..<$0.newEnd) }
        return kept[...].equalsIgnoringWhitespace(start)
      }
    }
    return Merge(change: change, conflicts: real, adjustments: adjustments)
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

  /// `segments`, with `others` in place of whatever they say about the same bytes, old or new.
  private static func overlaid(_ segments: [Segment], with others: [Segment]) -> [Segment] {
    guard let end = segments.last else { return segments }
    var result = [Segment(old: 0, new: 0, length: 0)]
    result.reserveCapacity(segments.count + 2 * others.count + 2)
    var rest = others[...]
    let claims = others.map { $0.new..<$0.newEnd }.sorted { $0.lowerBound < $1.lowerBound }
    func keep(_ segment: Segment, until limit: Int) {
      let start = max(segment.old, result[result.count - 1].oldEnd)
      let length = min(segment.oldEnd, limit) - start
      guard length > 0 || (segment.length == 0 && length == 0) else { return }
      let shift = segment.new - segment.old
      let upper = start + shift + length
      var lower = start + shift
      var index = claims.partitionPoint { $0.upperBound > lower }
      while index < claims.count, case let claim = claims[index], claim.lowerBound < upper {
        if lower < claim.lowerBound {
          result.keep(Segment(old: lower - shift, new: lower, length: claim.lowerBound - lower))
        }
        guard claim.upperBound < upper else { return }
        (lower, index) = (claim.upperBound, index + 1)
      }
      result.keep(Segment(old: lower - shift, new: lower, length: upper - lower))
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
