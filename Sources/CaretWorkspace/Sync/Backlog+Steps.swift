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

      var made: (edits: EditList, moves: PositionMap?) {
        switch self {
        case .edits(let edits, let moves): (edits, moves)
        case .piece(let index, let cut): Content(cut.change(ofPiece: index)).made
        }
      }
    }

    var content: Content
    var cause: Cause
    /// What the file held, if the change came from disk or was saved.
    var diskTexts: [Rope] = []
    var after: Rope?
    /// Of the editor's changes that have crossed it.
    var trail = Trail()

    var edits: EditList { content.made.edits }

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
    var trail = Trail()
  }
}

extension [Backlog.Step] {
  /// How many changes on disk an editor may be behind for its reload to be recognised.
  static let diskTextLimit = 4

  var edits: EditList { map(\.edits).composed }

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

  /// What they do to `text`, which gives `latest`. It says what moved: edits alone would leave a keystroke where that
  /// text used to be.
  func change(of text: Rope, leadingTo latest: Rope) -> TextChange {
    let made = map(\.content.made)
    guard made.contains(where: { $0.moves != nil }) else {
      return TextChange(made.map(\.edits).composed, in: text, after: latest)
    }
    var changes: [TextChange] = []
    var plain: [EditList] = []
    func endPlainSteps() {
      if !plain.isEmpty { changes.append(TextChange(plain.composed, in: changes.last?.after ?? text)) }
      plain = []
    }
    for step in made {
      guard let map = step.moves else {
        plain.append(step.edits)
        continue
      }
      endPlainSteps()
      changes.append(TextChange(step.edits, map: map, in: changes.last?.after ?? text))
    }
    endPlainSteps()
    return changes.reduce(TextChange(EditList(), in: text)) { $0.composed(with: $1) }
  }

  /// - Parameters:
  ///   - change: of the text that they start from.
  ///   - latest: the text that they lead to.
  ///   - isExtension: see `Backlog.receive`.
  func cross(_ change: TextChange, leadingTo latest: Rope, isExtension: Bool) -> Backlog.Crossing {
    let cross = { [trail = last?.trail ?? Trail(), merges = isExtension && areRewrites] (own, lacking) in
      guard merges else { return Backlog.Crossing(transforming: own, over: lacking) }
      return trail.cross(own, lacking) { Backlog.Crossing(merging: own, with: lacking) }
    }
    if let cut = cut(of: change.before) { return cut.cross(change, by: cross) }
    let lacking = self.change(of: change.before, leadingTo: latest)
    return (isExtension ? CutChange(lacking) : nil)?.cross(change, by: cross) ?? cross(change, lacking)
  }
}

extension Backlog.Crossing {
  fileprivate init(transforming own: TextChange, over lacking: TextChange) {
    guard lacking.map.hasMoves else {
      self.init(
        transformed: TextChange(own.edits.transformed(over: lacking.edits, .left), in: lacking.after),
        lacking: .edits(lacking.edits.transformed(over: own.edits, .right)))
      return
    }
    self.init(Merge(transforming: own.edits, over: lacking, live: own.after), in: lacking.after)
  }

  /// Changes of different lines are only transformed.
  fileprivate init(merging own: TextChange, with rewrite: TextChange) {
    if own.edits.contains(where: { rewrite.edits.meetsLines(of: $0.range, in: own.before) }) {
      self.init(Merge(rewrite, into: own.after, editedJustNowBy: own.edits), in: rewrite.after)
    } else {
      self.init(transforming: own, over: rewrite)
    }
  }

  private init(_ merge: Merge, in latest: Rope) {
    self.init(
      transformed: TextChange(merge.adjustments, in: latest), lacking: .init(merge.change), conflicts: merge.conflicts)
  }
}

extension CutChange {
  /// Has the editor's change cross only the sections around it.
  fileprivate func cross(_ change: TextChange, by cross: (TextChange, TextChange) -> Backlog.Crossing)
    -> Backlog.Crossing
  {
    let ranges = change.edits.map(\.range)
    let excerpt = excerpt(around: ranges.reduce(ranges.first ?? 0..<0) { $0.hull($1) })
    let own = TextChange(change.edits.shifted(by: -excerpt.start.old), in: excerpt.change.before)
    var crossing = cross(own, excerpt.change)
    crossing.transformed = TextChange(crossing.transformed.edits.shifted(by: excerpt.start.new), in: after)
    let (edits, moves) = crossing.lacking.made
    var rest = self
    let map = moves ?? PositionMap(edits, oldLength: own.after.count)
    rest.replace(excerpt, with: map, from: change.after, to: crossing.transformed.after)
    crossing.lacking = .piece(0, of: rest)
    for index in crossing.conflicts.indices {
      crossing.conflicts[index].range = crossing.conflicts[index].range.shifted(by: excerpt.start.new)
    }
    return crossing
  }
}

extension [EditList] {
  /// The last may be far longer than the others, and is read only once.
  fileprivate var composed: EditList { EditList.composing(dropLast()).composed(with: last ?? EditList()) }
}

extension EditList {
  fileprivate func shifted(by distance: Int) -> EditList { EditList(map { $0.shifted(by: distance) }) }
}
