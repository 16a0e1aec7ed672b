import CaretText

/// Typing in an item that has a twin must stay with the nearest item that has none. An item is a line, or a part of one
/// between commas.
///
///     base             incoming
///     [prod]           [dev]
///     debug = no       debug = no
///     [dev]            [prod]
///     debug = no‸      debug = no       A diff keeps this line in place, but it is no longer under `[dev]`.
struct Twins {
  private struct Item {
    var range: Range<Int>
    var fingerprint: UInt64
  }

  /// How many items away one may lie and still identify another.
  private static let reach = 8
  /// Typing further than this many lines from any change of the replacement's is not checked.
  private static let lineReach = 40

  private(set) var disputes: [Plan.Dispute] = []

  init(_ versions: Versions, typing: TextChange, incoming: TextChange) {
    let (base, other, replacing) = (versions.base, versions.incoming, versions.alignment(.incoming))
    lazy var old = Self.items(in: base.bytes[...])
    lazy var new = Self.items(in: other.bytes[...])
    lazy var places = (old: Self.places(of: old), new: Self.places(of: new))
    let replaced = Shifts(incoming.edits).edited
    for edit in Shifts(typing.edits).edited {
      let line = base.line(at: edit.lowerBound)
      let around = (line - Self.lineReach..<line + Self.lineReach).clamped(to: base.all)
      guard replaced.touch(base.range(of: around)), versions.alignment(.live).change(of: line)?.base.count == 1,
        base[line].count <= Lines.longestBlock,
        case let items = Self.items(in: base[line]),
        let item = items.first(where: { $0.range.upperBound >= edit.lowerBound }),
        let image = incoming.map.parts(of: item.range).first?.new
      else { continue }
      let landing = other.line(at: image)
      let own = Plan.Dispute(version: .base, lines: line..<line + 1)
      // The replacement made twins of the line, and put it under another head.
      if other.depth(landing) > base.depth(line), let head = other.head(of: landing),
        base.head(of: line).map({ replacing.start(ofPairWith: $0, in: replacing.move(of: $0)) }) != head,
        let change = replacing.change(of: line), change.isEdit,
        case let near = (landing - Self.reach..<landing + Self.reach).clamped(to: other.all),
        near.count(where: { other[$0].fingerprint == base[line].fingerprint }) > versions.copies(of: line)
      {
        disputes.append(own)
      }
      guard versions.copies(of: line) > 1 || items.count(where: { $0.fingerprint == item.fingerprint }) > 1 else {
        continue
      }

      let from = old.partitionPoint { $0.range.upperBound > item.range.lowerBound }
      let to = new.partitionPoint { $0.range.upperBound > image }
      /// How far from an item the nearest lies that the base has once, and which of the base's that is.
      func nearest(_ items: [Item], _ start: Int, _ step: Int) -> (distance: Int, index: Int)? {
        for distance in 1...Self.reach where items.indices.contains(start + step * distance) {
          if let index = places.old[items[start + step * distance].fingerprint] ?? nil { return (distance, index) }
        }
        return nil
      }
      // The nearer of the two, unless it lies in another block, paragraph or bracket, and so in another record.
      let marks = [-1, 1].compactMap { step -> (step: Int, index: Int, cost: Int)? in
        guard let (distance, index) = nearest(old, from, step) else { return nil }
        let marked = base.line(at: old[index].range.lowerBound)
        let upper = base.bytes[old[min(from, index)].range]
        let isInRecord =
          (marked != line || Nesting(upper).total >= 0) && (step > 0 || base.depth(marked) <= base.depth(line))
          && (min(line, marked)...max(line, marked)).dropFirst().allSatisfy {
            !base.isBlank($0) && !base.isSection($0) && base.depth($0) >= base.depth(line)
          }
        return isInRecord ? (step, index, distance) : step < 0 ? (step, index, .max) : nil
      }
      guard let (step, mark, _) = marks.min(by: { $0.cost < $1.cost }), let found = nearest(new, to, step)?.index,
        found != mark
      else { continue }
      // If its mark was changed, it must at least not have passed another.
      let moved = places.new[old[mark].fingerprint] ?? nil
      guard moved != nil || (found - from).signum() != step else { continue }
      let marked = base.line(at: old[mark].range.lowerBound)
      disputes.append(Plan.Dispute(version: .base, lines: own.lines.hull(marked..<marked + 1)))
      if let line = moved.map({ other.line(at: new[$0].range.lowerBound) }) {
        disputes.append(Plan.Dispute(version: .incoming, lines: line..<line + 1))
      }
    }
  }

  /// Those with a letter in them, without the brackets around them.
  private static func items(in text: ArraySlice<UInt8>) -> [Item] {
    text.split { $0.isLineBreak || $0 == UInt8(ascii: ",") }.compactMap { part in
      guard let first = part.firstIndex(where: \.isLetter),
        let last = part.lastIndex(where: { !$0.isWhitespace && $0.nesting == 0 })
      else { return nil }
      return Item(range: first..<part.endIndex, fingerprint: part[first...last].fingerprint)
    }
  }

  /// The index of each item; nil for those that have a twin.
  private static func places(of items: [Item]) -> [UInt64: Int?] {
    Dictionary(items.indices.lazy.map { (items[$0].fingerprint, Optional($0)) }) { _, _ in nil }
  }
}
