import CICU
import CaretText

extension Draft {
  /// Scripts from Armenian to Limbu, whose marks are typed one by one and so are deleted one by one.
  private static let scriptsDeletedByScalar: ClosedRange<Unicode.Scalar> = "\u{530}"..."\u{194F}"

  /// What an edit at each selection replaces: in Emacs nothing, elsewhere the selected text.
  var editedRanges: [Range<Int>] { selections.map { profile == .emacs ? $0.active..<$0.active : $0.range } }

  /// `bytes` with the line ends of this text. A text of one line has none to go by, and takes them as they come.
  func adoptingLineEnding(_ bytes: ArraySlice<UInt8>) -> ArraySlice<UInt8> {
    guard bytes.contains(where: \.isLineBreak), let ending = text.usualLineEnding else { return bytes }
    return ending.applied(to: bytes)
  }

  /// Puts `count` copies of a piece in place of each range, and returns where they lie. There is one piece for all
  /// ranges or one for each. The carets go after them.
  @discardableResult
  mutating func insert(
    _ pieces: [ArraySlice<UInt8>], count: Int, at ranges: [Range<Int>]
  ) throws(EditingError) -> [Range<Int>] {
    var growth = -ranges.reduce(0) { $0 + $1.count }
    for index in ranges.indices {
      growth += pieces[index % pieces.count].count * count
      try checkSize(growth: growth)
    }
    let placed = try replace(ranges) { index, _ in Self.repeated(pieces[index % pieces.count], count: count) }
    selections = placed.map { Selection(caret: $0.upperBound) }
    return placed
  }

  /// What a new line begins with at each selection. In `code` that is the indentation before it on its own line.
  func lineBreaks() throws(EditingError) -> [ArraySlice<UInt8>] {
    let ending = lineEnding.bytes
    guard profile == .code else { return [ending[...]] }
    return try selections.map { (selection) throws(EditingError) in
      try scanning { scanner in
        let start = scanner.lineStart(from: selection.start)
        let end = min(selection.start, scanner.skip(from: start, .forward, while: \.isSpaceOrTab))
        return ArraySlice(ending + text.bytes(in: start..<end))
      }
    }
  }

  static func repeated(_ piece: ArraySlice<UInt8>, count: Int) -> [UInt8] {
    var bytes = Array(piece)
    guard count > 1 && !piece.isEmpty else { return bytes }
    bytes.reserveCapacity(piece.count * count)
    while bytes.count < piece.count * count { bytes += Array(bytes.prefix(piece.count * count - bytes.count)) }
    return bytes
  }

  /// An edit that Emacs refuses at the edge of the text leaves the selection as it is.
  mutating func deleteCharacters(_ direction: Direction, count: Int) throws(EditingError) {
    let before = selections
    let ranges = try before.map { (selection) throws(EditingError) -> Range<Int> in
      if !selection.isEmpty && (profile != .emacs || direction == .backward) { return selection.range }
      let end = try walk(from: selection.active, count: count) {
        direction == .forward ? text.graphemeBoundary(after: $0) : backspaceStart(from: $0)
      }
      return Selection(anchor: selection.active, active: end).range
    }
    try delete(ranges)
    keep(before) { ranges[$0].isEmpty }
  }

  /// Takes the last accent off the letter before each caret, or else deletes as backspace does.
  mutating func decompose(count: Int) throws(EditingError) {
    try repeating(count) { (draft) throws(EditingError) in
      let edits = draft.selections.map {
        $0.isEmpty ? draft.decomposition(before: $0.active) : (range: $0.range, rest: [])
      }
      let placed = try draft.replace(edits.map(\.range)) { index, _ in edits[index].rest }
      draft.selections = placed.map { Selection(caret: $0.upperBound) }
      return edits.contains { !$0.range.isEmpty }
    }
  }

  /// Brings back the selections for which the edit just made `failed`, each around the caret that it was left with.
  mutating func keep(_ before: [Selection], where failed: (_ index: Int) -> Bool) {
    for (index, old) in before.enumerated() where !old.isEmpty && failed(index) {
      let anchor = selections[index].active + old.anchor - old.active
      selections[index].anchor = text.scalarStart(at: anchor)
    }
  }

  private func backspaceStart(from offset: Int) -> Int {
    guard let last = text.scalar(before: offset) else { return 0 }
    let cluster = text.graphemeBoundary(before: offset)
    if last.isASCII && (cluster == offset - 1 || last == "\n") { return cluster }
    var start = text.scalarStart(at: offset - 1)
    while profile != .emacs && start > cluster, let scalar = text.scalar(at: start),
      !Self.scriptsDeletedByScalar.contains(scalar)
    {
      start = text.scalarStart(at: start - 1)
    }
    return start
  }

  private func decomposition(before offset: Int) -> (range: Range<Int>, rest: [UInt8]) {
    guard let last = text.scalar(before: offset) else { return (0..<0, []) }
    let range = offset - UTF8.width(last)..<offset
    var parts = [UInt32](repeating: 0, count: 8)
    let length = Int(caret_scalar_decompose(last.value, &parts, Int32(parts.count)))
    guard length > 1 else {
      let isAccent = last.letter == .mark && !last.properties.isVariationSelector && last != "\u{20E3}"
      return (isAccent ? range : backspaceStart(from: offset)..<offset, [])
    }
    var kept = [parts[0]]
    for part in parts[1..<length - 1] {
      let composed = kept.count == 1 ? caret_scalar_compose(kept[0], part) : 0
      if composed == 0 { kept.append(part) } else { kept[0] = composed }
    }
    return (range, kept.compactMap(Unicode.Scalar.init).flatMap(\.utf8))
  }
}
