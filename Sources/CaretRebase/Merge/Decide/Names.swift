import CaretText

/// The rules about names, which reach further than a region.
///
/// | Typed | Incoming | |
/// |---|---|---|
/// | `"port": 80` | `"port": 90`, elsewhere in that block | both are conflicts |
/// | a use of `total` | `total` becomes `amount` everywhere | the typed word is a conflict that offers `amount` |
/// | a use of `os` | `import os` goes | that line is a conflict |
struct Names {
  /// A word of the live text, and the name that the replacement has for it.
  struct Rename {
    var range: Range<Int>
    var old: ArraySlice<UInt8>
    var new: ArraySlice<UInt8>
  }

  /// Without a definition among them, fewer uses than this that all changed are no rename.
  private static let fewestRenamed = 2

  private(set) var disputes: [Plan.Dispute] = []
  private(set) var renames: [Rename] = []

  private let versions: Versions
  private let incoming: TextChange

  init(_ versions: Versions, typing: TextChange, incoming: TextChange) {
    self.versions = versions
    self.incoming = incoming
    findDoubleDefinitions()
    findStaleUses(typing)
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
    return versions.alignment(side).changes.flatMap { change in
      let isList = !change.isEdit && NewLines(change.side, of: text).isFlat
      return change.side.filter { text[$0].contains(where: \.isLetter) && !text.leads($0) }.compactMap { line in
        (NewLines.definition(text.content(line)) ?? (isList ? text[line] : nil)).map { ($0.essence, line, change.base) }
      }
    }
  }

  private mutating func findStaleUses(_ typing: TextChange) {
    let live = versions.live
    var typed: [ArraySlice<UInt8>: [Range<Int>]] = [:]
    let origins = typing.map.reversed
    for change in versions.alignment(.live).changes {
      for line in change.side where !Comments.fills(live.content(line)) {
        live[line].forEachName { name in
          if origins.parts(of: name.indices).first?.length != name.count {
            typed[name, default: []].append(name.indices)
          }
        }
      }
    }
    var lost = Set<ArraySlice<UInt8>>()
    for change in versions.alignment(.incoming).changes where !typed.isEmpty {
      var surplus: [ArraySlice<UInt8>: Int] = [:]
      versions.base[change.base].forEachName { if typed[$0] != nil { surplus[$0, default: 0] += 1 } }
      if !surplus.isEmpty { versions.incoming[change.side].forEachName { surplus[$0]? -= 1 } }
      lost.formUnion(surplus.filter { $0.value > 0 }.keys)
    }
    let (old, new) = (versions.base.uses(of: lost), versions.incoming.uses(of: lost))
    for name in lost.sorted(by: { $0.lexicographicallyPrecedes($1) }) {
      guard let uses = typed[name], !uses.contains(where: live.defines) else { continue }
      for use in uses { judge(use, old: old[name] ?? [], new: new[name] ?? [], origins: origins) }
    }
  }

  /// - Parameters:
  ///   - old: where the base has the name.
  ///   - new: where the replacement has it.
  private mutating func judge(_ use: Range<Int>, old: [Range<Int>], new: [Range<Int>], origins: PositionMap) {
    let base = versions.base
    let line = base.line(at: origins.map(use.lowerBound, sticking: .left))
    guard let uses = new.isEmpty ? old : localUses(near: line, old: old, new: new) else { return }
    let definition = uses.first(where: base.defines)
    let images = uses.map { versions.incoming.bytes[incoming.carry(Selection($0)).range] }.filter(\.isName)
    let commonest = Dictionary(grouping: images) { $0 }.values.max {
      ($0.count, $1[0].startIndex) < ($1.count, $0[0].startIndex)
    }
    if let commonest, 2 * commonest.count > uses.count, uses.count >= Self.fewestRenamed || definition != nil {
      renames.append(Rename(range: use, old: versions.live.bytes[use], new: commonest[0]))
    } else if let definition {
      let line = base.line(at: definition.lowerBound)
      disputes.append(Plan.Dispute(version: .base, lines: line..<line + 1))
    }
  }

  /// The uses in the innermost block around a line that defines the name, if the replacement has none left in that block.
  private func localUses(near line: Int, old: [Range<Int>], new: [Range<Int>]) -> [Range<Int>]? {
    let (base, other) = (versions.base, versions.incoming)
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
      let alignment = versions.alignment(.incoming)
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
