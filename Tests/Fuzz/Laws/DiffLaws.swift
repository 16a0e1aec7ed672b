import CaretRebase

enum DiffLaws {
  static func rebase(_ choices: inout Choices) throws {
    let old = Rope(choices.text(most: 100))
    let new = rewritten(old, &choices)
    try describing("\([old.string]) became \([new.string])") { try check(rebasing: old, onto: new, &choices) }
  }

  private static func check(rebasing old: Rope, onto new: Rope, _ choices: inout Choices) throws {
    let change = TextChange(from: old, to: new.bytes[...])
    try require(change.after == new, "the edits give the new text")
    try checkMap(of: change, &choices)
    let limit = 1 + choices.below(4)
    let sent = change.edits.addressable(in: old, after: new, limit: limit)
    try require(old.applying(sent) == new && sent.count <= limit, "joined edits give the new text too")
    try require(
      !sent.contains { old.splitsCRLF(at: $0.range.lowerBound) || old.splitsCRLF(at: $0.range.upperBound) },
      "no edit splits a CRLF")
  }

  static func merge(_ choices: inout Choices) throws {
    let isCode = choices.below(2) == 0
    let base = Rope(text(most: 60, isCode: isCode, &choices))
    // Only typing holds a Q, and only the replacement a Z.
    let edits = edits(in: base, marking: "Q", isCode: isCode, &choices)
    let incoming = TextChange(from: base, to: rewritten(base, isCode: isCode, &choices).bytes[...])
    let typed = edits.map { ($0.range, String(utf8: $0.text)) }
    try describing("typing \(typed) while \([base.string]) became \([incoming.after.string])") {
      try check(merging: edits, with: incoming, &choices)
    }
  }

  private static func check(merging edits: EditList, with incoming: TextChange, _ choices: inout Choices) throws {
    let (base, live) = (incoming.before, incoming.before.applying(edits))
    try check(Merge(incoming, into: live, editedBy: edits), of: incoming, &choices)
    try check(Merge(incoming, into: live, editedBy: edits, context: 1), of: incoming, &choices)
    let transformed = Merge(
      transforming: edits, over: incoming.composed(with: TextChange(EditList(), in: incoming.after)), live: live)
    try require(typed(transformed.change.after) == typed(live), "a transformed edit is there once")
    try require(incoming.after.applying(transformed.adjustments) == transformed.change.after, "both sides converge")
    try checkMap(of: transformed.change, &choices)
    let idle = Merge(TextChange(EditList(), in: base), into: live, editedBy: edits)
    try require(idle.change.after == live && idle.conflicts.isEmpty, "an unchanged replacement changes nothing")
    try require(
      Merge(TextChange(from: base, to: live.bytes[...]), into: live, editedBy: edits).change.after == live,
      "the same change counts once")
  }

  private static func check(_ merge: Merge, of incoming: TextChange, _ choices: inout Choices) throws {
    let result = merge.change.after
    try require(typed(result) == typed(merge.change.before), "what was typed is there once")
    let theirs = { (bytes: [UInt8]) in bytes.count { $0 == UInt8(ascii: "Z") } }
    try require(
      theirs(result.bytes + merge.conflicts.flatMap(\.incoming)) == theirs(incoming.after.bytes),
      "what came is applied or reported")
    try require(
      zip(merge.conflicts, merge.conflicts.dropFirst()).allSatisfy { $0.range.upperBound <= $1.range.lowerBound },
      "conflicts are apart")
    try require(String(validating: result.bytes, as: UTF8.self) != nil, "the result is UTF-8")
    try require(incoming.after.applying(merge.adjustments) == result, "the adjustments lead to the result")
    try require(merge.conflicts.allSatisfy { $0.range.upperBound <= result.count }, "conflicts lie in the result")
    try checkMap(of: merge.change, &choices)
  }

  private static func typed(_ text: Rope) -> Int { text.bytes.count { $0 == UInt8(ascii: "Q") } }

  private static func checkMap(of change: TextChange, _ choices: inout Choices) throws {
    let (old, new, segments) = (change.before, change.after, change.map.segments)
    try require(old.applying(change.edits) == new, "the edits lead to the text after")
    try require(
      segments.allSatisfy { old.bytes(in: $0.old..<$0.oldEnd) == new.bytes(in: $0.new..<$0.newEnd) },
      "a segment is the same in both texts")
    let byNew = segments.sorted { ($0.new, $0.length) < ($1.new, $1.length) }
    try require(zip(byNew, byNew.dropFirst()).allSatisfy { $0.newEnd <= $1.new }, "no new text is claimed twice")
    let selections = (0..<3).map { _ in Selection(anchor: offset(in: old, &choices), active: offset(in: old, &choices))
    }
    try require(SelectionSet(selections, in: old).carried(through: change).isValid(in: new), "selections stay valid")
  }

  /// Pieces that the rules of merging look for.
  private static let codePieces = [
    "a", "b", "A", "name", "Name", "1", "2.0", " ", " ", "\n", "\n", "\n  ", "\n    ", "\n\n", ",", ", ", ",\n", ";",
    ":", ".", "(", ")",
    "{\n", "\n}", "'", "\"", " = ", "<", "# ", " // ", "\\\n", "def run(", "return total",
  ]

  private static func text(most: Int, isCode: Bool, _ choices: inout Choices) -> String {
    isCode ? (0..<choices.below(most + 1)).map { _ in choices.pick(codePieces) }.joined() : choices.text(most: most)
  }

  private static func offset(in text: Rope, _ choices: inout Choices) -> Int {
    text.scalarStart(at: choices.below(text.count + 1))
  }

  private static func edits(in text: Rope, marking mark: String, isCode: Bool, _ choices: inout Choices) -> EditList {
    var (edits, done) = (EditList(), 0)
    for start in (0..<choices.below(8)).map({ _ in offset(in: text, &choices) }).sorted() where start >= done {
      done = text.scalarStart(at: start + choices.pick([0, 0, 1, 2, 5, 20, 300]))
      edits.append(
        start..<done, text: ArraySlice((Self.text(most: 4, isCode: isCode, &choices) + choices.pick(["", mark])).utf8))
    }
    return edits
  }

  /// `text` with some edits, and with one part moved to the front.
  private static func rewritten(_ text: Rope, isCode: Bool = false, _ choices: inout Choices) -> Rope {
    let edited = text.applying(edits(in: text, marking: "Z", isCode: isCode, &choices))
    let cuts = [offset(in: edited, &choices), offset(in: edited, &choices)].sorted()
    return Rope([cuts[0]..<cuts[1], 0..<cuts[0], cuts[1]..<edited.count].flatMap(edited.bytes)[...])
  }
}
