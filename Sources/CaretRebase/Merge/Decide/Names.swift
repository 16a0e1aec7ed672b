import CaretText

/// The rules about names, which reach further than a region.
///
/// | Typed | Incoming | |
/// |---|---|---|
/// | `"port": 80` | `"port": 90`, elsewhere in that block | both are conflicts |
/// | a use of `total` | `total` becomes `amount` everywhere | the typed word is a conflict that offers `amount` |
/// | a use of `os` | `import os` goes | that line is a conflict |
/// | `total` becomes `amount` everywhere | a new use of `total` | that use is a conflict |
/// | `import os` goes | a new use of `os` | that line is a conflict |
struct Names {
  /// A word of the live text, and the name that the replacement has for it.
  struct Rename {
    var range: Range<Int>
    var old: ArraySlice<UInt8>
    var new: ArraySlice<UInt8>
  }

  /// Which of some names stand in the lines that an `Abridgement` has left out.
  typealias LeftOut = (Set<ArraySlice<UInt8>>) -> Set<ArraySlice<UInt8>>

  /// Without a definition among them, fewer uses than this that all changed are no rename.
  private static let fewestRenamed = 2

  private(set) var disputes: [Plan.Dispute] = []
  private(set) var renames: [Rename] = []

  private let versions: Versions
  private let typing: TextChange
  private let incoming: TextChange
  private let leftOut: LeftOut

  init(_ versions: Versions, typing: TextChange, incoming: TextChange, leftOut: @escaping LeftOut) {
    self.leftOut = leftOut
    self.versions = versions
    self.typing = typing
    self.incoming = incoming
    findDoubleDefinitions()
    findStaleUses(on: .live)
    findStaleUses(on: .incoming)
  }

  private mutating func findDoubleDefinitions() {
    let typed = Dictionary(grouping: additions(of: .live), by: \.name)
    guard !typed.isEmpty else { return }
    for theirs in additions(of: .incoming) {
      for mine in typed[theirs.name]?.prefix(Lines.reach) ?? [] where !mine.base.touches(theirs.base) {
        let (live, other) = (versions.live, versions.incoming)
        let head = versions.base.head(above: mine.base.lowerBound, depth: live.depth(mine.line))
        let isUnderOldHead = live.head(of: mine.line) == head.flatMap { versions.alignment(.live).counterpart(of: $0) }
        guard isUnderOldHead,
          other.head(of: theirs.line) == head.flatMap({ versions.alignment(.incoming).counterpart(of: $0) }),
          (head == nil) == (other.head(of: theirs.line) == nil),
          !versions.baseHas(theirs.name), !versions.baseDefinitions.contains(theirs.name)
        else { continue }
        disputes.append(Plan.Dispute(version: .live, lines: mine.line..<mine.line + 1))
        disputes.append(Plan.Dispute(version: .incoming, lines: theirs.line..<theirs.line + 1))
      }
    }
  }

  /// The changed lines of a side that define something. In a flat list, a line with no name stands for itself.
  private func additions(of side: Versions.Side) -> [(name: UInt64, line: Int, base: Range<Int>)] {
    let text = versions[side]
    return rewordings(of: side).flatMap { change in
      let isList = !change.isEdit && NewLines(change.side, of: text).isFlat
      return change.side.filter { text[$0].contains(where: \.isLetter) && !text.leads($0) }.compactMap { line in
        (NewLines.definition(text.content(line)) ?? (isList ? text[line] : nil)).map {
          ($0.fingerprint, line, change.base)
        }
      }
    }
  }

  /// A line that was only indented anew has the names that it had.
  private func rewordings(of side: Versions.Side) -> [LineChange] {
    versions.alignment(side).changes.filter {
      !$0.isEdit || $0.base.count != 1 || $0.side.count != 1
        || versions.base.content($0.base.lowerBound) != versions[side].content($0.side.lowerBound)
    }
  }

  private func change(_ side: Versions.Side) -> TextChange { side == .live ? typing : incoming }

  private mutating func findStaleUses(on side: Versions.Side) {
    let (own, other) = (versions[side], versions[side.other])
    var added: [ArraySlice<UInt8>: [Range<Int>]] = [:]
    let origins = change(side).map.reversed
    for change in rewordings(of: side) {
      for line in change.side where !Comments.fills(own.content(line)) {
        own[line].forEachName { name in
          if origins.parts(of: name.indices).first?.length != name.count {
            added[name, default: []].append(name.indices)
          }
        }
      }
    }
    var lost = Set<ArraySlice<UInt8>>()
    for change in added.isEmpty ? [] : rewordings(of: side.other) {
      var surplus: [ArraySlice<UInt8>: Int] = [:]
      versions.base[change.base].forEachName { if added[$0] != nil { surplus[$0, default: 0] += 1 } }
      if !surplus.isEmpty { other[change.side].forEachName { surplus[$0]? -= 1 } }
      lost.formUnion(surplus.filter { $0.value > 0 }.keys)
    }
    let (old, new) = (versions.base.bytes[...].uses(of: lost), other.bytes[...].uses(of: lost))
    let gone = lost.filter { new[$0] == nil }
    let elsewhere = gone.isEmpty ? [] : leftOut(gone)
    for name in lost.sorted(by: { $0.lexicographicallyPrecedes($1) }) {
      guard let uses = added[name], !uses.contains(where: own.defines) else { continue }
      for use in uses {
        judge(
          use, on: side, old: old[name] ?? [], new: new[name] ?? (elsewhere.contains(name) ? [] : nil), origins: origins
        )
      }
    }
  }

  /// - Parameters:
  ///   - old: where the base has the name.
  ///   - new: where the other side has it; nil if it has it nowhere, not even in what was left out.
  private mutating func judge(
    _ use: Range<Int>, on side: Versions.Side, old: [Range<Int>], new: [Range<Int>]?, origins: PositionMap
  ) {
    let base = versions.base
    let line = base.line(at: origins.map(use.lowerBound, sticking: .left))
    guard let uses = new.map({ localUses(near: line, on: side, old: old, new: $0) }) ?? old else { return }
    let definition = uses.first(where: base.defines)
    let images = uses.map { versions[side.other].bytes[change(side.other).carry(Selection($0)).range] }.filter(\.isName)
    let commonest = Dictionary(grouping: images) { $0 }.values.max {
      ($0.count, $1[0].startIndex) < ($1.count, $0[0].startIndex)
    }
    if let commonest, 2 * commonest.count > uses.count, uses.count >= Self.fewestRenamed || definition != nil {
      guard side == .incoming else {
        return renames.append(Rename(range: use, old: versions.live.bytes[use], new: commonest[0]))
      }
      let line = versions.incoming.line(at: use.lowerBound)
      if definition != nil { disputes.append(Plan.Dispute(version: .incoming, lines: line..<line + 1)) }
    } else if let definition {
      let line = base.line(at: definition.lowerBound)
      disputes.append(Plan.Dispute(version: .base, lines: line..<line + 1))
    }
  }

  /// The uses in the innermost block around a line that defines the name, if the other side has none left in that block.
  private func localUses(near line: Int, on side: Versions.Side, old: [Range<Int>], new: [Range<Int>]) -> [Range<Int>]?
  {
    let (base, other) = (versions.base, versions[side.other])
    let inside = { (uses: [Range<Int>], text: Lines, head: Int) in
      let range = text.range(of: head..<text.block(under: head).upperBound)
      return uses[
        uses.partitionPoint {
          $0.lowerBound >= range.lowerBound
        }..<uses.partitionPoint { $0.lowerBound >= range.upperBound }]
    }
    guard let start = base.written(above: line + 1) else { return nil }
    for head in sequence(first: start, next: base.head) where base.opensBlock(head) {
      guard case let uses = inside(old, base, head), uses.prefix(Lines.reach).contains(where: base.defines) else {
        continue
      }
      let alignment = versions.alignment(side.other)
      let kept = alignment.start(ofPairWith: head, in: alignment.move(of: head))
      return kept.map { inside(new, other, $0).isEmpty } == true ? Array(uses) : nil
    }
    return nil
  }
}

extension Merge {
  /// With a conflict on each typed word that the replacement has another name for, unless it lies in one already.
  func offering(_ renames: [Names.Rename]) -> Merge {
    let offers = renames.compactMap { rename -> Conflict? in
      guard let part = change.map.parts(of: rename.range).first, part.length == rename.range.count else { return nil }
      let next = conflicts.partitionPoint { $0.range.upperBound > part.new }
      guard next == conflicts.count || conflicts[next].range.lowerBound >= part.newEnd else { return nil }
      var offer = Conflict(
        range: part.new..<part.newEnd, base: Array(rename.old)[...], incoming: Array(rename.new)[...])
      offer.isRename = true
      return offer
    }
    let all = (conflicts + offers).sorted { $0.range.lowerBound < $1.range.lowerBound }
    return Merge(change: change, conflicts: all, adjustments: adjustments)
  }
}
