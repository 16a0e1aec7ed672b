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
    var distances: [Int: Int] = [:]
    func nearest(_ candidates: some Sequence<Int>) -> Int {
      for index in candidates where (first...last).contains(index) && distances[index] == nil {
        distances[index] = TextChange(from: all[index].file.text, to: text).edits.size
      }
      return distances.min { ($0.value, $0.key) < ($1.value, $1.key) }?.key ?? last
    }
    var best = first == last ? last : nearest([first] + all.indices.suffix(Self.latestCompared))
    var step = last - first + 1
    while step > 1 {
      step = (step + 1) / 2
      while case let next = nearest([best - step, best + step]), next != best { best = next }
    }
    return all[best]
  }

  /// The ways in which a change of the document may take back what was saved a short while ago, each as the edits that
  /// take that out of the text before. None if it touches no such text.
  func undoings(by change: TextChange, in passages: [Passage]) -> [EditList] {
    let recent = ledger.layers.filter { $0.wasSaved && $0.time >= now - Ledger.memory }
    let all = undoings(of: recent).filter { undoing in passages.contains { !$0.part(of: undoing).isEmpty } }
    guard !all.isEmpty, let parent = guessParent(of: change.after.bytes[...]) else { return all }
    let unseen = recent.filter { !parent.holds.contains($0.id) }
    let latest = recent.count > 1 ? recent.suffix(Self.latestCompared).flatMap { undoings(of: [$0]) } : []
    return all + latest + (unseen.count < recent.count ? undoings(of: unseen) : [])
  }

  private func undoings(of layers: [Ledger.Layer]) -> [EditList] {
    steps(layers).suffix(max(1, min(Ledger.limits.versions, Ledger.limits.bytes / max(1, live.text.count)))).map {
      step in
      let back = edits(of: step).inverted(in: step.before.text)
      guard !step.after.text.isIdentical(to: live.text) else { return back }
      let since = TextChange(from: step.after.text, to: live.text.bytes[...])
      return Merge(transforming: back, over: since, live: step.before.text).adjustments
    }
  }
}

extension Passage {
  /// A word that stands within so many bytes of some typing is not one that it brought.
  private static let wordReach = 512

  /// Whether its new text is as near to the one from before the typing as to the one with it, or has none of the
  /// words that only the typing brought.
  ///
  /// - Parameter typed: the edits that take the typing out of the text before `change`.
  func takesBack(_ typed: EditList, in change: TextChange) -> Bool {
    let inside = part(of: typed)
    guard !inside.isEmpty else { return false }
    let new = change.after.bytes(in: newLines)[...]
    let (with, without) = (change.before.bytes(in: lines)[...], change.before.bytes(in: lines, applying: inside))
    let wide = (lines.lowerBound - Self.wordReach..<lines.upperBound + Self.wordReach).clamped(
      to: 0..<change.before.count)
    let around = change.before.scalarStart(at: wide.lowerBound)..<change.before.scalarStart(at: wide.upperBound)
    let brought = with.words.subtracting(change.before.bytes(in: around, applying: inside).words)
    let own = brought.isEmpty ? with.words.subtracting(without.words) : brought
    if !own.isEmpty && own.isDisjoint(with: new.words) { return true }
    let distance = { (text: ArraySlice<UInt8>) in TextChange(from: Rope(new), to: text).edits.size }
    return distance(without) <= distance(with)
  }

  /// The edits that change its lines.
  fileprivate func part(of edits: EditList) -> [Edit] {
    let first = edits.partitionPoint { $0.range.upperBound >= lines.lowerBound }
    return edits[first...].prefix { $0.range.lowerBound <= lines.upperBound }.compactMap { edit in
      let range = edit.range.clamped(to: lines)
      return range.isEmpty && !edit.range.isEmpty ? nil : Edit(range, text: edit.text)
    }
  }
}

extension ArraySlice<UInt8> {
  /// Whatever their case.
  fileprivate var words: Set<[UInt32]> { Set(split { !$0.isWordByte }.map { Folding.scalars(of: Array($0)) }) }
}
