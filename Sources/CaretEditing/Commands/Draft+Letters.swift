import CICU
import CaretText

/// Commands that reorder or recase text in place.
extension Draft {
  private struct Swap {
    var first: Range<Int>
    var second: Range<Int>
  }

  /// Swaps the characters around each caret and steps past them. At the end of a line it first steps back.
  mutating func transpose(count: Int) throws(EditingError) {
    try repeating(count) { (draft) throws(EditingError) in
      let text = draft.text
      var swaps: [Swap?] = []
      for (index, selection) in draft.selections.enumerated() {
        let isAtLineEnd = text.byte(at: selection.active)?.isLineBreak ?? true
        let middle = isAtLineEnd ? text.graphemeBoundary(before: selection.active) : selection.active
        if middle == 0 {
          draft.selections[index] = Selection(anchor: selection.isEmpty ? 0 : selection.anchor, active: 0)
        }
        let swap = Swap(
          first: text.graphemeBoundary(before: middle)..<middle, second: middle..<text.graphemeBoundary(after: middle))
        swaps.append(middle > 0 ? swap : nil)
      }
      return try draft.perform(swaps)
    }
  }

  /// Swaps the word at or before each caret with the next one, and steps past both.
  mutating func transposeWords(count: Int) throws(EditingError) {
    try repeating(count) { (draft) throws(EditingError) in
      let swaps = try draft.selections.map { (selection) throws(EditingError) -> Swap? in
        try draft.charge(steps: 2)
        guard let first = draft.word(from: selection.active, .backward) ?? draft.word(from: selection.active, .forward),
          let second = draft.word(from: first.upperBound, .forward), second.lowerBound >= first.upperBound
        else { return nil }
        return Swap(first: first, second: second)
      }
      return try draft.perform(swaps)
    }
  }

  /// Emacs recases from the caret to the end of the word and moves there. The other profiles recase the selection,
  /// or the word at the caret, and leave it selected.
  mutating func changeCase(to letterCase: LetterCase, count: Int) throws(EditingError) {
    let before = selections
    let ranges = try before.map { (selection) throws(EditingError) -> Range<Int> in
      if profile != .emacs && !selection.isEmpty { return selection.range }
      let caret = selection.active..<selection.active
      let first = profile == .emacs ? caret : tokenizer.units(covering: caret, of: .word)
      let more = profile == .emacs ? count : count - 1
      return try first.lowerBound..<walk(from: first.upperBound, count: more) { next(.word, from: $0, .forward) }
    }
    let old = self
    let placed = try replace(ranges) { (_, range) throws(EditingError) in try old.recased(range, to: letterCase) }
    selections = zip(before, placed).map { profile == .emacs ? Selection(caret: $1.upperBound) : $0.covering($1) }
    keep(before) { ranges[$0].isEmpty }
  }

  /// Recases the `count` words before each caret, which stays.
  mutating func changeCase(to letterCase: LetterCase, ofWordsBefore count: Int) throws(EditingError) {
    try revise { (draft, index) throws(EditingError) in
      let caret = draft.selections[index].active
      let range = try draft.destination(of: .unit(.word, .backward), from: caret, count: count)..<caret
      return Revision(range, becomes: try draft.recased(range, to: letterCase))
    }
  }

  /// Turns capitals into small letters and the reverse, in each selection or in the characters after each caret.
  mutating func swapLetterCase(count: Int) throws(EditingError) {
    let (before, old) = (selections, text)
    let ranges = try before.map { (selection) throws(EditingError) in
      guard selection.isEmpty else { return selection.range }
      return try selection.active..<walk(from: selection.active, count: count, old.graphemeBoundary(after:))
    }
    try charge(bytes: ranges.reduce(0) { $0 + 64 * $1.count })
    let placed = try replace(ranges) { _, range in
      old.string(in: range).unicodeScalars.flatMap {
        ($0.properties.isUppercase ? $0.properties.lowercaseMapping : $0.properties.uppercaseMapping).utf8
      }
    }
    selections = zip(before, placed).map { $0.isEmpty ? Selection(caret: $1.upperBound) : $0.covering($1) }
  }

  /// The nearest word that reaches past `offset` in `direction`.
  private func word(from offset: Int, _ direction: Direction) -> Range<Int>? {
    tokenizer.boundary(from: offset, of: .word, direction).flatMap {
      tokenizer.range(enclosing: $0, of: .word, direction == .forward ? .backward : .forward)
    }
  }

  /// Makes each selection's swap, unless it overlaps the one before. False if none was made.
  private mutating func perform(_ wanted: [Swap?]) throws(EditingError) -> Bool {
    var edits = EditList()
    var done = 0
    for (index, swap) in wanted.enumerated() {
      guard let swap, swap.first.lowerBound >= done else { continue }
      edits.append(swap.first, copying: swap.second, of: text)
      edits.append(swap.second, copying: swap.first, of: text)
      done = swap.second.upperBound
      selections[index] = Selection(caret: done)
    }
    try apply(edits)
    // A selection whose swap was left out may now end inside a scalar of another's.
    selections = selections.map {
      Selection(anchor: text.scalarStart(at: $0.anchor), active: text.scalarStart(at: $0.active))
    }
    return !edits.isEmpty
  }

  private func recased(_ range: Range<Int>, to letterCase: LetterCase) throws(EditingError) -> [UInt8] {
    guard letterCase == .capitalized else { return Self.mapped(text.bytes(in: range), toUpper: letterCase == .upper) }
    var result: [UInt8] = []
    var offset = range.lowerBound
    while offset < range.upperBound {
      try charge()
      let segment = tokenizer.segment(at: offset, of: .word)
      let bytes = text.bytes(in: offset..<min(segment.range.upperBound, range.upperBound))
      offset += bytes.count
      guard segment.isUnit, let initial = bytes.firstIndex(where: { $0 != UInt8(ascii: "'") }) else {
        result += bytes
        continue
      }
      let scalar = bytes.withUnsafeBufferPointer { $0.scalar(at: initial) }
      result += bytes[..<initial] + scalar.properties.titlecaseMapping.utf8
      result += Self.mapped(Array(bytes[(initial + UTF8.width(scalar))...]), toUpper: false)
    }
    return result
  }

  private static func mapped(_ bytes: [UInt8], toUpper: Bool) -> [UInt8] {
    // No full case mapping takes more than three times the bytes.
    [UInt8](unsafeUninitializedCapacity: 3 * bytes.count + 1) { result, length in
      length = Int(caret_change_case(toUpper, bytes, Int32(bytes.count), result.baseAddress, Int32(result.count)))
      if length < 0 { length = result.initialize(fromContentsOf: bytes) }
    }
  }
}
