import CaretRebase

/// What one editor has, and what it lacks, of a document: a pure value.
///
/// The editor never transforms anything. It applies a change only if that carries the version that it sent last, and
/// counts those that it applied. So when an edit of its own arrives, all that it had not applied by then is lost to
/// it: the edit is transformed over those changes, and they over the edit, to be sent again as one.
///
///     seen ───── steps ─────▶ latest
///      │ its edit               │ that edit, transformed, which is committed
///      ▼                        ▼
///     seen ─── one step ────▶ latest
struct Backlog: Sendable {
  /// An editor that is further behind than this when it next speaks is out of sync.
  static let stepLimit = 8192
  static let byteLimit = 32 << 20
  /// A step with more bytes keeps the text that it leads to, so that no later keystroke has to apply it again.
  private static let longestReplayed = 256 << 10

  /// The last that the editor sent.
  private(set) var version: Int
  /// The editor's text after the `acknowledged` changes.
  private(set) var seen: Rope
  private(set) var acknowledged = 0
  /// From `seen` to `latest`.
  private var steps: [Step] = []
  private(set) var footprint = 0
  /// The text that the last step leads to.
  private(set) var latest: Rope
  /// One for each of the steps' `diskTexts` that came before the editor's last change.
  private var candidates: [PossibleReload] = []
  /// What is left of a step when the editor's last change erased all that it changed. The next change may undo that.
  private var erased: Step?

  init(text: Rope, version: Int) {
    seen = text
    latest = text
    self.version = version
  }

  /// How many changes the editor will have applied once it has caught up.
  var sent: Int { acknowledged + steps.count }
  var isCaughtUp: Bool { steps.isEmpty }
  /// Past this, `send` takes it that the editor has applied the older half.
  var isFull: Bool { steps.count >= Self.stepLimit || (footprint > Self.byteLimit && steps.count > 8) }
  var lastCause: Cause? { steps.last?.cause }
  var lacksOnlyDiskChanges: Bool { steps.allSatisfy { $0.cause == .disk } }

  /// A change went to the editor.
  mutating func send(_ change: TextChange, cause: Cause) {
    var step = Step(content: Step.Content(change), cause: cause)
    if change.edits.footprint > Self.longestReplayed { step.after = change.after }
    if isFull { advance(by: steps.count / 2) }
    steps.append(step)
    footprint += step.footprint
    follow(change)
  }

  /// Makes one step of all, for an editor that has been sent none of them.
  mutating func joinSteps() {
    steps = steps.step(.edits(steps.edits)).map { [$0] } ?? []
    footprint = steps.first?.footprint ?? 0
  }

  /// The text changed in a way that the editor cannot see, so it is not told and does not count it.
  mutating func absorb(_ change: TextChange) {
    follow(change)
    guard let last = steps.popLast() else {
      seen = latest
      return
    }
    let content = Step.Content.edits(last.edits.composed(with: change.edits))
    steps.append(Step(content: content, cause: last.cause, diskTexts: last.diskTexts))
    footprint = steps.reduce(0) { $0 + $1.footprint }
  }

  /// The change last sent came from a file that held `text`, or was saved as that.
  mutating func noteDiskChange(to text: Rope) {
    guard let last = steps.last, last.diskTexts.last?.isIdentical(to: text) != true else { return }
    steps[steps.count - 1].diskTexts = last.diskTexts.suffix([Step].diskTextLimit) + [text]
    let noted = steps.indices.filter { !steps[$0].diskTexts.isEmpty }
    for index in noted.dropLast([Step].diskTextLimit) { steps[index].diskTexts = [] }
  }

  /// The editor says that it has applied that many changes since it opened the document.
  mutating func acknowledge(_ applied: Int) throws(WorkspaceError) {
    guard (acknowledged...sent).contains(applied) else { throw .impossibleCount(possible: acknowledged...sent) }
    advance(by: applied - acknowledged)
  }

  /// Where selections in `seen` lie in the document's text.
  func catchUp(_ selections: [Selection]) -> [Selection] {
    if let cut = steps.cut(of: seen), let first = selections.first {
      let excerpt = cut.excerpt(around: selections.reduce(first.range) { $0.hull($1.range) })
      return selections.map(excerpt.carry)
    }
    return selections.map(steps.change(of: seen, leadingTo: latest).carry)
  }

  /// Takes the editor's change of `seen`. Afterwards `seen` is its new text, and what it still lacks is one unsent step.
  ///
  /// - Parameter isExtension: whether the editor has said what its buffer is. Such a one reports a reload by opening the
  ///   document again, so none is guessed at. And a change of its own that meets a rewrite in the same lines is merged with
  ///   it, as if it had come first. Transforming "10 → 20" over "10 → 99" would give 299.
  /// - Returns: the change to commit to the document, and whether the editor has now reloaded the file by itself.
  mutating func receive(_ change: TextChange, version: Int, isExtension: Bool = false) -> (
    change: TextChange, isReload: Bool, conflicts: [Merge.Conflict]
  ) {
    self.version = version
    if let step = erased.take(), steps.isEmpty, step.trail.passed(change.after) { steps = [step] }
    guard var again = steps.step(.edits(EditList())) else {
      seen = change.after
      latest = change.after
      return (change, false, [])
    }
    // Another editor's reload can come before the file is read.
    let files = again.diskTexts.isEmpty && !change.edits.isOneKey && change.after == latest ? [latest] : again.diskTexts
    let open = files.map { file in
      candidates.first { $0.file.isIdentical(to: file) } ?? PossibleReload(file: file, start: seen)
    }
    let reload = open.reload(
      endingWith: change, latest: latest, lacksTyping: again.cause != .disk, isExtension: isExtension)
    let transformed: TextChange
    var conflicts: [Merge.Conflict] = []
    if let reload {
      transformed = reload.change(of: latest)
      again.content = .edits(TextChange(from: change.after, to: transformed.after.bytes[...]).edits)
      if reload.isWhole {
        again.diskTexts = Array(files.drop { !$0.isIdentical(to: reload.candidate.file) }.dropFirst())
      }
      // What is left is typing that the file lacks, which no reload will bring.
      if again.diskTexts.isEmpty && again.cause == .disk { again.cause = .typing }
    } else {
      let crossing = steps.cross(change, leadingTo: latest, isExtension: isExtension)
      again.trail = crossing.trail
      (transformed, again.content, conflicts) = (crossing.transformed, crossing.lacking, crossing.conflicts)
    }
    candidates = again.diskTexts.isEmpty || reload?.isWhole == true ? [] : open
    for index in candidates.indices {
      candidates[index].undo = transformed.edits.inverted(in: latest).composed(with: candidates[index].undo)
    }
    seen = change.after
    latest = transformed.after
    steps = [again]
    footprint = again.footprint
    return (transformed, reload?.isWhole == true, conflicts)
  }

  /// Puts another step in the place of the one that `receive` left.
  mutating func restart(lacking change: TextChange) {
    dropSteps()
    send(change, cause: .typing)
  }

  /// Puts pieces in the place of the one step that `receive` left: see `CutChange.divide`. Nil if it stays whole, as it
  /// does unless `receive` found it long and the editor is an extension.
  mutating func cutStep(sparing place: Int, isVisible: @escaping (TextChange) -> Bool) -> CutChange? {
    guard let whole = steps.last, var cut = steps.cut(of: seen) else { return nil }
    cut.divide(sparing: place, isVisible: isVisible)
    steps = (0..<cut.pieceCount).map { Step(content: .piece($0, of: cut), cause: whole.cause) }
    steps[steps.count - 1].diskTexts = whole.diskTexts
    steps[steps.count - 1].trail = whole.trail
    footprint = steps.reduce(0) { $0 + $1.footprint }
    return cut.pieceCount > 1 ? cut : nil
  }

  /// The one step that `receive` left is nothing that the editor could see, so it is not sent.
  mutating func dropInvisibleStep() {
    erased = steps.last { !$0.trail.isEmpty }.map {
      Step(content: .edits(EditList()), cause: $0.cause, trail: $0.trail)
    }
    seen = latest
    dropSteps()
  }

  /// The change from `seen` to the document's text, and where the last of it came from.
  var missing: (change: TextChange, cause: Cause)? {
    guard let last = steps.last else { return nil }
    let (edits, moves) = steps.count == 1 ? last.content.made : (steps.edits, nil)
    let map = moves ?? PositionMap(edits, oldLength: seen.count)
    return (TextChange(edits, map: map, in: seen, after: latest), last.cause)
  }

  private mutating func dropSteps() {
    steps = []
    footprint = 0
    candidates = []
  }

  private mutating func follow(_ change: TextChange) {
    latest = change.after
    for index in candidates.indices {
      candidates[index].undo = candidates[index].undo.transformed(over: change.edits, .left)
    }
  }

  private func text(after count: Int) -> Rope {
    if count == steps.count { return latest }
    let kept = steps[..<count].lastIndex { $0.after != nil }
    let rest = steps[(kept ?? -1) + 1..<count].map(\.edits)
    return (kept.flatMap { steps[$0].after } ?? seen).applying(.composing(rest[...]))
  }

  private mutating func advance(by count: Int) {
    guard count > 0 else { return }
    seen = text(after: count)
    footprint -= steps.prefix(count).reduce(0) { $0 + $1.footprint }
    steps.removeFirst(count)
    acknowledged += count
    candidates = []
  }
}
