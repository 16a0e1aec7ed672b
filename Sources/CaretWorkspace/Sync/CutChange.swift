import CaretRebase

/// A long change, cut into sections that do not depend on each other. It is for an editor that cannot take all of the
/// change between two keys.
///
///     sections    ──┼──┼──┼─ ‸ ─┼──┼──┼──┼──┼──┼──
///     pieces       3  3  3    3    3  2  2  1  1  0
///
/// A key is merged with the sections around it, and the others are not read. The pieces double in size, so an editor gets
/// as many as it has time for. The last has the typist's own lines and all that is left.
struct CutChange: Sendable {
  /// Some sections, as a change of their own text.
  struct Excerpt {
    fileprivate let sections: Range<Int>
    /// Where it starts in the two whole texts.
    let start: (old: Int, new: Int)
    let change: TextChange

    /// From the old whole text to the new.
    func carry(_ selection: Selection) -> Selection {
      let landed = change.carry(selection.covering(selection.range.shifted(by: -start.old)))
      return landed.covering(landed.range.shifted(by: start.new))
    }
  }

  private struct Section {
    /// Measured from the section's own start.
    let map: PositionMap
    let weight: Int
    var piece = 0

    init(_ map: PositionMap) { (self.map, weight) = (map, map.weight) }
  }

  /// In the unit of `PositionMap.weight`: a lighter change is sent whole.
  static let lightest = 1024
  /// That of a section too.
  static let firstPiece = 256
  private static let mostPieces = 6
  /// A key is merged with so many bytes on either side, at least.
  private static let margin = 4096

  private var before: Rope
  private(set) var after: Rope
  private var sections: [Section]
  private(set) var pieceCount = 1

  /// It is one piece until it is divided. Nil if it is light.
  init?(_ change: TextChange) {
    guard change.map.weight > Self.lightest else { return nil }
    (before, after) = (change.before, change.after)
    sections = change.sections(ofWeight: Self.firstPiece).map(Section.init)
  }

  /// Those of the pieces, in their order.
  var weights: [Int] {
    sections.reduce(into: Array(repeating: 0, count: pieceCount)) { $0[$1.piece] += $1.weight }
  }

  /// Deals the sections out to pieces, the furthest from `place` first. A change that has become light is one piece.
  ///
  /// - Parameter isVisible: whether the editor can see anything of a change. It can see something of each piece.
  mutating func divide(sparing place: Int, isVisible: @escaping (TextChange) -> Bool) {
    let own = indices(around: place..<place)
    let distance = { (index: Int) in max(own.lowerBound - index, index + 1 - own.upperBound) }
    let changed = sections.indices.filter { sections[$0].weight > 0 }.sorted { distance($0) > distance($1) }
    let shows = { [self] (index: Int) in isVisible(excerpt(of: index..<index + 1).change) }
    let most = weights.reduce(0, +) > Self.lightest ? Self.mostPieces : 1
    var pieces: [[Int]] = [[]]
    var weight = 0
    for index in changed where pieces.count < most && !own.contains(index) && (weight > 0 || shows(index)) {
      pieces[pieces.count - 1].append(index)
      weight += sections[index].weight
      guard weight >= Self.firstPiece << (pieces.count - 1) else { continue }
      pieces.append([])
      weight = 0
    }
    let dealt = Set(pieces.joined())
    if weight > 0 { pieces.append([]) }
    if pieces.count > 1 && !changed.contains(where: { !dealt.contains($0) && shows($0) }) { pieces.removeLast() }
    pieceCount = pieces.count
    for index in sections.indices { sections[index].piece = pieceCount - 1 }
    for (piece, members) in pieces.enumerated() { for index in members { sections[index].piece = piece } }
  }

  /// What a piece does to the text that has the earlier ones.
  func change(ofPiece piece: Int) -> TextChange {
    let maps = sections.map {
      $0.piece == piece ? $0.map : PositionMap(length: $0.piece < piece ? $0.map.newLength : $0.map.oldLength)
    }
    return TextChange(map: PositionMap(joining: maps), from: text(after: piece), to: text(after: piece + 1))
  }

  /// What is left, as one piece, once the editor has applied `count` pieces and so has `text`.
  func dropping(_ count: Int, from text: Rope) -> CutChange {
    var rest = self
    (rest.before, rest.pieceCount) = (text, 1)
    for index in sections.indices {
      if sections[index].piece < count {
        rest.sections[index] = Section(PositionMap(length: sections[index].map.newLength))
      }
      rest.sections[index].piece = 0
    }
    return rest
  }

  /// `range` is in the old text.
  func excerpt(around range: Range<Int>) -> Excerpt { excerpt(of: indices(around: range)) }

  /// Both texts have changed inside an excerpt, which now has that map. Call it before `divide`.
  mutating func replace(_ excerpt: Excerpt, with map: PositionMap, from old: Rope, to new: Rope) {
    sections.replaceSubrange(excerpt.sections, with: [Section(map)])
    (before, after) = (old, new)
  }

  private func indices(around range: Range<Int>) -> Range<Int> {
    let reach = range.lowerBound - Self.margin..<range.upperBound + Self.margin
    var (first, last, start) = (0, 0, 0)
    for section in sections where start <= reach.upperBound {
      start += section.map.oldLength
      if start < reach.lowerBound { first += 1 }
      last += 1
    }
    return first..<last
  }

  private func excerpt(of indices: Range<Int>) -> Excerpt {
    let start = sections[..<indices.lowerBound].reduce((old: 0, new: 0)) {
      ($0.old + $1.map.oldLength, $0.new + $1.map.newLength)
    }
    let map = PositionMap(joining: sections[indices].map(\.map))
    let (old, new) = (
      before.part(start.old..<start.old + map.oldLength), after.part(start.new..<start.new + map.newLength)
    )
    return Excerpt(sections: indices, start: start, change: TextChange(map: map, from: old, to: new))
  }

  private func text(after count: Int) -> Rope {
    guard count < pieceCount else { return after }
    var edits = EditList()
    var (old, new) = (0..<0, 0..<0)
    for section in sections {
      old = old.upperBound..<old.upperBound + section.map.oldLength
      new = new.upperBound..<new.upperBound + section.map.newLength
      if section.piece < count { edits.append(old, copying: new, of: after) }
    }
    return before.applying(edits)
  }
}

extension PositionMap {
  /// Roughly what an editor has to do for it, counted in small edits. It is 0 only if nothing changes.
  fileprivate var weight: Int {
    let kept = blocks.lazy.filter { !$0.hasMoved }.reduce(0) { segments[$1.segments].reduce($0) { $0 + $1.length } }
    return segments.count - 1 + (newLength - kept) / 256
  }

  fileprivate init(length: Int) { self.init([Segment(old: 0, new: 0, length: length)]) }

  /// The map of texts that are laid end to end.
  fileprivate init(joining maps: [PositionMap]) {
    var segments = [Segment(old: 0, new: 0, length: 0)]
    var (old, new) = (0, 0)
    for map in maps {
      for each in map.segments { segments.keep(Segment(old: old + each.old, new: new + each.new, length: each.length)) }
      (old, new) = (old + map.oldLength, new + map.newLength)
    }
    self.init(segments)
  }
}

extension Rope {
  /// It shares all but its ends with this one.
  fileprivate func part(_ range: Range<Int>) -> Rope {
    applying(EditList([Edit(0..<range.lowerBound, text: []), Edit(range.upperBound..<count, text: [])]))
  }
}
