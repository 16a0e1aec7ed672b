import CaretRebase

/// What a writer that did not say which text it read may have left out.
extension Past {
  /// So many of the latest versions are always compared.
  private static let latestCompared = 5

  /// The version that a text was most likely made from: the nearest, of those since git last wrote the file.
  ///
  /// Autosaves can leave too many to try each. Typing mostly adds, so they come nearer up to the one that was read, and
  /// then recede. It is searched for with a step that halves.
  func guessParent(of text: ArraySlice<UInt8>) -> Ledger.Version? {
    let all = ledger.versions
    guard let last = all.indices.last else { return nil }
    let first = all.lastIndex { $0.isByGit || $0.time < now - Ledger.memory } ?? 0
    // Formatters change blanks, so those only settle a tie.
    var distances: [Int: (printed: Int, all: Int)] = [:]
    func nearest(_ candidates: some Sequence<Int>) -> Int {
      for index in candidates where (first...last).contains(index) && distances[index] == nil {
        let change = TextChange(from: all[index].file.text, to: text)
        var printed = 0
        change.edits.forEachEdit { range, inserted in
          printed += inserted.count { !$0.isWhitespace }
          change.before.forEachChunk(in: range) { printed += $0.count { !$0.isWhitespace } }
        }
        distances[index] = (printed, change.edits.size)
      }
      return distances.min { ($0.value.printed, $0.value.all, $0.key) < ($1.value.printed, $1.value.all, $1.key) }?.key
        ?? last
    }
    var best = first == last ? last : nearest([first] + all.indices.suffix(Self.latestCompared))
    var step = last - first + 1
    while step > 1 {
      step = (step + 1) / 2
      while case let next = nearest([best - step, best + step]), next != best { best = next }
    }
    return all[best]
  }

  /// The ways in which a change may take back what was saved a short while ago, each as the edits that take that out of
  /// the text before. None if it touches no such text.
  func undoings(by change: TextChange, in passages: [Passage]) -> [EditList] {
    let recent = ledger.layers.filter { $0.wasSaved && $0.time >= now - Ledger.memory }
    let undoings = { self.undoings(of: $0, in: change.before) }
    let each =
      undoings(steps(recent.dropLast(Self.latestCompared)))
      + undoings(recent.suffix(Self.latestCompared).flatMap { steps([$0]) })
    let near = each.filter { undoing in
      passages.contains { !$0.part(of: undoing, in: $0.surroundings(in: change.before)).isEmpty }
    }
    guard !near.isEmpty, recent.count > 1 else { return near }
    let held = guessParent(of: change.after.bytes[...])?.holds ?? []
    let unseen = recent.filter { !held.contains($0.id) }
    return near + undoings(steps(recent)) + (unseen.count < recent.count ? undoings(steps(unseen)) : [])
  }

  /// Whether `text` lacks some of that which the file has. The document may have it only as a conflict's other side.
  func takesSavedTextFromFile(_ text: ArraySlice<UInt8>) -> Bool {
    let change = TextChange(from: file, to: text)
    let passages = Passage.all(of: change).filter { !$0.isLayout }
    return undoings(by: change, in: passages).contains { typed in passages.contains { $0.takesBack(typed, in: change) }
    }
  }

  /// The edits that take out what was typed after a revision, in no order.
  func untyping(after revision: Int) -> [Edit] {
    let typed = ledger.layers.filter { $0.isTyped && $0.before.revision ?? -1 > revision }
    return undoings(of: steps(typed), in: live.text).flatMap { $0 }
  }

  /// So many steps are compared with the document.
  private var mostCompared: Int { max(1, min(Ledger.limits.versions, Ledger.limits.bytes / max(1, live.text.count))) }

  private func undoings(of steps: [Step], in text: Rope) -> [EditList] {
    steps.suffix(mostCompared).map { step in
      let back = edits(of: step).inverted(in: step.before.text)
      guard !step.after.text.isIdentical(to: text) else { return back }
      let since = TextChange(from: step.after.text, to: text.bytes[...])
      return Merge(transforming: back, over: since, live: step.before.text).adjustments
    }
  }
}

extension Passage {
  /// Typing brought a word, or took it out, if the word stands nowhere else within so many bytes.
  private static let wordReach = 512

  /// Whether it brings back a word or a line that the typing took out, or has none of the words that the typing brought,
  /// or is as near to the text without the typing as to the one with it.
  ///
  /// - Parameter typed: the edits that take the typing out of the text before `change`.
  func takesBack(_ typed: EditList, in change: TextChange) -> Bool {
    let (text, around) = (change.before, surroundings(in: change.before))
    guard case let near = part(of: typed, in: around), !near.isEmpty else { return false }
    let (with, new) = (text.bytes(in: lines)[...], change.after.bytes(in: newLines)[...])
    let (present, untyped) = (text.bytes(in: around)[...].words, text.bytes(in: around, applying: near).words)
    if !untyped.subtracting(present).isDisjoint(with: new.words) { return true }
    let inside = part(of: typed, in: lines)
    let without = text.bytes(in: lines, applying: inside)
    if !without.wordedLines.subtracting(with.wordedLines).isDisjoint(with: new.wordedLines) { return true }
    let deleted = Set(inside.flatMap { text.bytes(in: $0.range)[...].words })
    let brought = [deleted.intersection(with.words).subtracting(untyped), with.words.subtracting(without.words)]
    if brought.contains(where: { !$0.isEmpty && $0.isDisjoint(with: new.words) }) { return true }
    let distance = { (text: ArraySlice<UInt8>) in TextChange(from: Rope(new), to: text).edits.size }
    return !inside.isEmpty && distance(without) <= distance(with)
  }

  fileprivate func surroundings(in text: Rope) -> Range<Int> {
    text.scalarStart(at: lines.lowerBound - Self.wordReach)..<text.scalarStart(at: lines.upperBound + Self.wordReach)
  }

  /// The edits that change a range.
  fileprivate func part(of edits: EditList, in bounds: Range<Int>) -> [Edit] {
    let first = edits.partitionPoint { $0.range.upperBound >= bounds.lowerBound }
    return edits[first...].prefix { $0.range.lowerBound <= bounds.upperBound }.compactMap { edit in
      let range = edit.range.clamped(to: bounds)
      return range.isEmpty && !edit.range.isEmpty ? nil : Edit(range, text: edit.text)
    }
  }
}

extension ArraySlice<UInt8> {
  fileprivate var wordedLines: Set<Self> {
    Set(split(whereSeparator: \.isLineBreak).filter { $0.contains(where: \.isWordByte) })
  }

  /// Whatever their case.
  fileprivate var words: Set<[UInt32]> { Set(split { !$0.isWordByte }.map { Folding.scalars(of: Array($0)) }) }
}
