import CaretRebase

/// All that the agents behind one server know of a file. A subagent's calls look like its parent's, so a change that
/// names no `base` may have been made from any of the readings.
struct Readings {
  /// Beyond this many, or this many bytes of their texts, the oldest are forgotten.
  private static let limits = (count: 16, bytes: 64 << 20)

  /// After the last read or write.
  private(set) var latest: Knowledge
  /// By the number that `read` gave, each with the changes that were made from it. `read` is the text that it had at first,
  /// and `earlier` the one before that, if others had changed it.
  private var numbered: [(base: Int, known: Knowledge, read: Rope, earlier: Rope?)] = []

  /// Set once the agent is asked to read the file and then write over what it finds.
  var isToOverwrite = false

  init(_ known: Knowledge) { latest = known }

  subscript(base: Int) -> Knowledge? { numbered.last { $0.base == base }?.known }

  /// Newest first.
  var texts: [Rope] { [latest.text] + numbered.reversed().map(\.read) }

  /// Takes in a change that was made from that read, or from the last.
  mutating func advance(_ base: Int?, to known: Knowledge) {
    latest = known
    if let index = numbered.lastIndex(where: { $0.base == base ?? $0.base }) { numbered[index].known = known }
  }

  mutating func add(_ known: Knowledge, as base: Int) {
    let earlier = latest.isRead && latest.text != known.text && !isToOverwrite ? latest.text : nil
    isToOverwrite = false
    latest = known
    numbered.append((base, known, known.text, earlier))
    var distinct = Set([known.text.identity])
    var bytes = known.text.count
    let kept = numbered.reversed().prefix { reading in
      if distinct.insert(reading.known.text.identity).inserted { bytes += reading.known.text.count }
      return reading.base == base || (distinct.count <= Self.limits.count && bytes <= Self.limits.bytes)
    }
    numbered = kept.reversed()
  }

  /// The latest text, without those changes between two reads that `text` lacks. Merged from there, it takes none of
  /// them back.
  func base(of text: Rope) -> Rope {
    numbered.reversed().reduce(latest.text) { base, reading in
      guard let earlier = reading.earlier else { return base }
      let undoing = Merge(
        transforming: TextChange(from: reading.read, to: earlier.bytes[...]).edits,
        over: TextChange(from: reading.read, to: base.bytes[...]), live: earlier)
      let without = undoing.change.after
      let lacked = LineDiff(TextChange(from: base, to: without.bytes[...])).blocks.flatMap(\.parts).filter {
        [own = TextChange(from: base, to: text.bytes[...])] in
        own.lacks($0)
      }
      return base.applying(EditList(lacked))
    }
  }
}

extension LineDiff.Block {
  /// One for each line, if the lines pair off.
  fileprivate var parts: [Edit] {
    guard removed.count == added.count || added.isEmpty else { return [Edit(range, text: ArraySlice(added.joined()))] }
    var start = range.lowerBound
    return removed.indices.map { index in
      defer { start += removed[index].count }
      return Edit(start..<start + removed[index].count, text: added.isEmpty ? [] : added[index])
    }
  }
}

extension TextChange {
  /// Whether its new text lacks any of what `undoing` takes out, or has what that puts back.
  fileprivate func lacks(_ undoing: Edit) -> Bool {
    let first = edits.partitionPoint { $0.range.upperBound >= undoing.range.lowerBound }
    let own = edits[first...].prefix { $0.range.lowerBound <= undoing.range.upperBound }
    guard !own.isEmpty else { return false }
    return EditList([undoing]).narrowed(in: before) { _ in true }.contains { step in
      guard !step.range.isEmpty else {
        let word = step.text.split(whereSeparator: \.isWhitespace).first ?? step.text
        return own.contains { $0.text.firstRange(of: word) != nil }
      }
      return 2 * survivingCount(in: step.range) <= step.range.count
    }
  }
}
