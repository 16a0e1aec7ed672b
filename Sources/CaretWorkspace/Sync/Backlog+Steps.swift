import CaretRebase

extension Backlog {
  /// A change that was sent, or that is yet to be offered.
  struct Step: Sendable {
    enum Content {
      /// The map is kept only if text moved, which the edits cannot say.
      case edits(EditList, moves: PositionMap? = nil)
      /// Its edits are made only when they are asked for.
      case piece(Int, of: CutChange)

      init(_ change: TextChange) { self = .edits(change.edits, moves: change.map.hasMoves ? change.map : nil) }
    }

    var content: Content
    var cause: Cause
    /// What the file held, if the change came from disk or was saved.
    var diskTexts: [Rope] = []
    var after: Rope?

    var edits: EditList { made.edits }

    var made: (edits: EditList, moves: PositionMap?) {
      switch content {
      case .edits(let edits, let moves): (edits, moves)
      case .piece(let index, let cut): Step(content: Content(cut.change(ofPiece: index)), cause: cause).made
      }
    }

    var footprint: Int {
      switch content {
      case .edits(let edits, let moves): edits.footprint + (moves?.footprint ?? 0) + (after?.count ?? 0)
      case .piece(let index, let cut): cut.weights[index] * MemoryLayout<PositionMap.Segment>.stride
      }
    }
  }

  /// What becomes of an editor's change and of the steps that it lacked, when each follows the other.
  struct Crossing {
    /// The editor's change, for the text that the steps lead to.
    var transformed: TextChange
    /// From the editor's new text to the result.
    var lacking: Step.Content
    var conflicts: [Merge.Conflict] = []
  }
}

extension [Backlog.Step] {
  /// How many changes on disk an editor may be behind for its reload to be recognised.
  static let diskTextLimit = 4

  /// The last may be far longer than the others, and is read only once.
  var edits: EditList { EditList.composing(dropLast().map(\.edits)[...]).composed(with: last?.edits ?? EditList()) }

  /// Whether all came as whole texts, and none from a person's keys.
  var areRewrites: Bool { allSatisfy { if case .replacement = $0.cause { true } else { $0.cause == .disk } } }

  /// One step that stands for all of these. It is from disk only if all of them are.
  func step(_ content: Element.Content) -> Element? {
    (last { $0.cause != .disk } ?? last).map {
      Element(content: content, cause: $0.cause, diskTexts: flatMap(\.diskTexts).suffix(Self.diskTextLimit))
    }
  }

  /// What they do to `text`, if they are all pieces. Nothing comes before a piece but those of the same change.
  func cut(of text: Rope) -> CutChange? {
    guard case .piece = last?.content, case .piece(let index, let cut) = first?.content else { return nil }
    return cut.dropping(index, from: text)
  }

  /// What they do to `text`, if text moved in them. Edits alone would leave a keystroke where that text used to be.
  func movingChange(of text: Rope) -> TextChange? {
    guard case let made = map(\.made), made.contains(where: { $0.moves != nil }) else { return nil }
    var change = TextChange(EditList(), in: text)
    var plain: [EditList] = []
    for step in made {
      guard let map = step.moves else {
        plain.append(step.edits)
        continue
      }
      if !plain.isEmpty { change = change.composed(with: TextChange(.composing(plain[...]), in: change.after)) }
      change = change.composed(with: TextChange(step.edits, map: map, in: change.after))
      plain = []
    }
    return plain.isEmpty ? change : change.composed(with: TextChange(.composing(plain[...]), in: change.after))
  }

  /// - Parameters:
  ///   - change: of the text that they start from.
  ///   - latest: the text that they lead to.
  ///   - merging: whether to merge where they meet in a line. See `Backlog.receive`.
  func cross(_ change: TextChange, leadingTo latest: Rope, merging: Bool) -> Backlog.Crossing {
    if let cut = cut(of: change.before) { return cross(change, within: cut, leadingTo: latest, merging: merging) }
    let (edits, moving) = (edits, movingChange(of: change.before))
    let merge: Merge
    if merging && areRewrites && change.edits.contains(where: { edits.meetsLines(of: $0.range, in: change.before) }) {
      let rewrite = moving ?? TextChange(edits, in: change.before, after: latest)
      merge = Merge(rewrite, into: change.after, editedJustNowBy: change.edits)
    } else if let moving {
      merge = Merge(transforming: change.edits, over: moving, live: change.after)
    } else {
      return Backlog.Crossing(
        transformed: TextChange(change.edits.transformed(over: edits, .left), in: latest),
        lacking: .edits(edits.transformed(over: change.edits, .right)))
    }
    return Backlog.Crossing(
      transformed: TextChange(merge.adjustments, in: latest), lacking: Element.Content(merge.change),
      conflicts: merge.conflicts)
  }

  /// The same, from the sections around the change alone.
  private func cross(_ change: TextChange, within cut: CutChange, leadingTo latest: Rope, merging: Bool)
    -> Backlog.Crossing
  {
    let ranges = change.edits.map(\.range)
    let excerpt = cut.excerpt(around: ranges.reduce(ranges.first ?? 0..<0) { $0.hull($1) })
    let own = TextChange(change.edits.shifted(by: -excerpt.start.old), in: excerpt.change.before)
    var step = self[0]
    step.content = Element.Content(excerpt.change)
    var crossing = [step].cross(own, leadingTo: excerpt.change.after, merging: merging)
    step.content = crossing.lacking
    crossing.transformed = TextChange(crossing.transformed.edits.shifted(by: excerpt.start.new), in: latest)
    var rest = cut
    let map = step.made.moves ?? PositionMap(step.edits, oldLength: own.after.count)
    rest.replace(excerpt, with: map, from: change.after, to: crossing.transformed.after)
    crossing.lacking = .piece(0, of: rest)
    for index in crossing.conflicts.indices {
      crossing.conflicts[index].range = crossing.conflicts[index].range.shifted(by: excerpt.start.new)
    }
    return crossing
  }
}

extension EditList {
  fileprivate func shifted(by distance: Int) -> EditList { EditList(map { $0.shifted(by: distance) }) }
}
