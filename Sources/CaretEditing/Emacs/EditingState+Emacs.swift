import CaretText

/// The commands that only Emacs has.
enum EmacsAction: Equatable {
  /// Moves the anchor, and leaves the caret.
  case mark(Motion)
  case markParagraph, markDocument
  case transpose(Transposable)
  case killLines, joinLines, deleteBlanks, cycleSpacing, fill, completeWord
}

/// What a command remembers in case it is pressed again at once.
enum Repeat: Sendable {
  case setMark
  case spacing(SpacingCycle)
  case completion(Completion)
}

/// Each method returns what it leaves for the next action.
extension EditingState {
  /// `count` may be zero or negative. It is the `typed` one's value, if there is one.
  mutating func run(_ action: EmacsAction, count: Int, typed: Count?, in draft: inout Draft) throws(EditingError)
    -> Sequel
  {
    var next = Sequel()
    switch action {
    case .mark(let motion): return try moveMark(by: motion, count: count, isSigned: typed != nil, in: &draft)
    case .markParagraph: return try markParagraphs(count: count, in: &draft)
    case .markDocument:
      defer { draft.select(only: Selection(anchor: draft.text.count, active: 0)) }
      return activatingMark(in: draft)
    case .transpose(let unit): try draft.transpose(unit, over: count)
    case .killLines: next = try killLines(count: count, in: &draft)
    case .joinLines:
      try draft.joinLines(withNext: typed != nil)
      return next
    case .deleteBlanks: try draft.deleteBlanks(backwardOnly: typed != nil)
    case .cycleSpacing:
      var cycle = SpacingCycle(count: count, typed: typed)
      if case .spacing(let last) = sequel.again, typed == nil || last.typed == typed { cycle = last }
      try draft.cycleSpacing(&cycle)
      next.again = .spacing(cycle)
    case .fill:
      try draft.fillParagraphs(column: fillColumn)
      return next
    case .completeWord:
      let earlier: Completion? = if case .completion(let last) = sequel.again { last } else { nil }
      next.again = try draft.completeWord(after: earlier).map(Repeat.completion)
    }
    return keepingRegion(next, in: &draft)
  }

  /// For the commands to which a typed count is something else than a number of repeats. Nil for all others.
  mutating func run(_ action: Action, typed: Count, in draft: inout Draft) throws(EditingError) -> Sequel? {
    let count = typed.value
    switch action {
    case .transpose: return try run(.transpose(.character), count: count, typed: typed, in: &draft)
    case .deleteCharacter(let direction)
    where count != 1 || draft.selections.allSatisfy(\.isEmpty) || direction == .forward:
      return keepingRegion(try killCharacters(direction == .forward ? count : -count, in: &draft), in: &draft)
    case .changeCase(let letterCase) where count <= 0:
      try draft.changeCase(to: letterCase, ofWordsBefore: -count)
      return keepingRegion(Sequel(), in: &draft)
    case .yank:
      let next = try yank(count: 1, older: typed.form == .fours ? 0 : count - 1, in: &draft)
      guard typed.form == .fours && !next.yanked.isEmpty else { return next }
      draft.selections = next.yanked.map { Selection(caret: $0.ranges[0].lowerBound) }
      draft.markSide = .right
      return next
    case .yankPop: return try yankPop(count: count, in: &draft)
    case .setMark:
      if let mark = draft.mark { draft.select(mark.all, primary: mark.primary) }
      return Sequel()
    default: return nil
    }
  }

  /// Kills through the `count`th `target` from each caret. A capital finds only itself.
  mutating func zap(to target: ArraySlice<UInt8>, count: Int, in draft: inout Draft) throws(EditingError) -> Sequel {
    guard let search = try Search(target, ignoresCase: !Search.hasCapital(target)) else { return Sequel() }
    let finder = try draft.finder(search)
    var ranges: [Range<Int>] = []
    for caret in draft.selections.map(\.active) {
      var end: Int? = caret
      for _ in 0..<abs(count) {
        guard let start = end else { break }
        end = count > 0 ? try finder.first(from: start)?.upperBound : try finder.last(upTo: start)?.lowerBound
        try draft.charge(bytes: 4096 + (end.map { abs($0 - start) } ?? draft.text.count))
      }
      ranges.append(Selection(anchor: caret, active: end ?? caret).range)
    }
    guard count == 0 || ranges.contains(where: { !$0.isEmpty }) else { return Sequel() }
    return record(kill: try draft.kill(ranges), Direction(of: count))
  }

  /// An edit that Emacs refuses, or that finds nothing to do, leaves the region as it is.
  func keepingRegion(_ next: Sequel, in draft: inout Draft) -> Sequel {
    guard profile == .emacs && !draft.hasEdited && !next.didKill else { return next }
    for (index, old) in zip(draft.selections.indices, draft.context.selections.all)
    where sequel.markIsActive || !old.isEmpty {
      draft.selections[index].anchor = old.anchor
    }
    var next = next
    next.markIsActive = sequel.markIsActive
    return next
  }

  /// Unless the count is signed, the anchor goes on away from the caret.
  private func moveMark(by motion: Motion, count: Int, isSigned: Bool, in draft: inout Draft) throws(EditingError)
    -> Sequel
  {
    var next = activatingMark(in: draft)
    for (index, selection) in draft.selections.enumerated() {
      let steps = !isSigned && selection.anchor < selection.active ? -count : count
      let way = steps < 0 ? motion.opposite : motion
      draft.selections[index].anchor = try draft.destination(of: way, from: selection.anchor, count: abs(steps))
      if case .stride(let stride, let direction) = way, draft.selections[index].anchor == selection.anchor,
        try draft.end(of: stride, from: selection.anchor, direction, count: abs(steps)).isRefused
      {
        next.markIsActive = sequel.markIsActive
      }
    }
    if next.markIsActive { draft.markAnchors() }
    return next
  }

  /// From a caret, takes the paragraph around it. From a region, moves the anchor by paragraphs.
  private func markParagraphs(count: Int, in draft: inout Draft) throws(EditingError) -> Sequel {
    guard count != 0 else { return keepingRegion(Sequel(), in: &draft) }
    let (next, direction) = (activatingMark(in: draft), Direction(of: count))
    for (index, selection) in draft.selections.enumerated() {
      let anchor = try draft.end(of: .paragraph, from: selection.anchor, direction, count: abs(count)).offset
      draft.selections[index].anchor = anchor
      guard selection.isEmpty && !sequel.markIsActive else { continue }
      draft.selections[index].active = try draft.end(
        of: .paragraph, from: anchor, direction.opposite, count: abs(count)
      ).offset
    }
    draft.markAnchors()
    return next
  }

  /// Deletes nothing at a caret that has fewer than `count` on that side.
  private mutating func killCharacters(_ count: Int, in draft: inout Draft) throws(EditingError) -> Sequel {
    let ranges = try draft.selections.map { (selection) throws(EditingError) in
      let (end, isWhole) = try draft.end(ofCharacters: count, from: selection.active)
      return Selection(anchor: selection.active, active: isWhole ? end : selection.active).range
    }
    guard count == 0 || ranges.contains(where: { !$0.isEmpty }) else { return Sequel() }
    return record(kill: try draft.kill(ranges), Direction(of: count))
  }

  /// Each caret's line and those after it, with their line breaks. A negative count takes those before, with the break
  /// before them; zero takes no break.
  private mutating func killLines(count: Int, in draft: inout Draft) throws(EditingError) -> Sequel {
    let (text, carets) = (draft.text, draft.selections.map(\.active))
    let ranges = carets.map { caret in
      let line = text.line(at: caret)
      let start = count < 0 ? (line + count < 0 ? 0 : text.lineEnd(line + count)) : text.lineStart(line)
      return start..<(count > 0 ? text.lineStart(line + count) : text.lineEnd(line))
    }
    guard count == 0 || ranges.contains(where: { !$0.isEmpty }) else { return Sequel() }
    let pieces = try draft.kill(ranges)
    // What lay before the caret goes in front of an earlier kill, and the rest behind it.
    let lengths = zip(ranges, carets).map { $0.upperBound - $1 }
    killRing.add(zip(pieces, lengths).map { Array($0.dropLast($1)) }, joining: sequel.didKill ? .backward : nil)
    killRing.add(zip(pieces, lengths).map { Array($0.suffix($1)) }, joining: .forward)
    return Sequel(didKill: true)
  }
}

extension Action {
  /// With a typed count, the commands for the ends of a paragraph reach over lines.
  func reachingLines(_ count: Int) -> Action? {
    switch self {
    case .move(.edge(.paragraph, let direction), let extends): .move(.lines(count - 1, direction), extends: extends)
    case .kill(.edge(.paragraph, .forward)): .kill(.lines(count, .backward))
    default: nil
    }
  }
}
