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
  /// How many changes on disk an editor may be behind for its reload to be recognised.
  private static let diskTextLimit = 4
  /// A step with more bytes keeps the text that it leads to, so that no later keystroke has to apply it again.
  private static let longestReplayed = 256 << 10

  /// A change that was sent, or that is yet to be offered.
  private struct Step: Sendable {
    var edits: EditList
    /// Kept only if text moved, which the edits cannot say.
    var map: PositionMap?
    var cause: Cause
    /// What the file held, if the change came from disk.
    var diskTexts: [Rope] = []
    var after: Rope?

    var footprint: Int { edits.footprint + (map?.footprint ?? 0) + (after?.count ?? 0) }
  }

  /// The last that the editor sent.
  private(set) var version: Int
  /// The editor's text after the `acknowledged` changes.
  private(set) var seen: Rope
  private(set) var acknowledged = 0
  /// From `seen` to `latest`.
  private var steps: [Step] = []
  private var footprint = 0
  /// The text that the last step leads to.
  private(set) var latest: Rope

  init(text: Rope, version: Int) {
    seen = text
    latest = text
    self.version = version
  }

  /// How many changes the editor will have applied once it has caught up.
  var sent: Int { acknowledged + steps.count }
  var isCaughtUp: Bool { steps.isEmpty }
  /// All that the editor lacks, as edits of `seen`.
  private var lacking: EditList { .composing(steps.map(\.edits)[...]) }
  var lacksOnlyDiskChanges: Bool { steps.allSatisfy { $0.cause == .disk } }

  /// A change went to the editor.
  mutating func send(_ change: TextChange, cause: Cause) {
    var step = Step(edits: change.edits, map: change.map.hasMoves ? change.map : nil, cause: cause)
    if change.edits.footprint > Self.longestReplayed { step.after = change.after }
    if steps.count >= Self.stepLimit || (footprint > Self.byteLimit && steps.count > 8) {
      advance(by: steps.count / 2)
    }
    steps.append(step)
    footprint += step.footprint
    latest = change.after
  }

  /// The text changed in a way that the editor cannot see, so it is not told and does not count it.
  mutating func absorb(_ change: TextChange) {
    latest = change.after
    guard let last = steps.popLast() else {
      seen = latest
      return
    }
    steps.append(Step(edits: last.edits.composed(with: change.edits), cause: last.cause, diskTexts: last.diskTexts))
    footprint = steps.reduce(0) { $0 + $1.footprint }
  }

  /// The change last sent came from a file that held `text`.
  mutating func noteDiskChange(to text: Rope) {
    guard !steps.isEmpty else { return }
    steps[steps.count - 1].diskTexts.append(text)
    let noted = steps.indices.filter { !steps[$0].diskTexts.isEmpty }
    for index in noted.dropLast(Self.diskTextLimit) { steps[index].diskTexts = [] }
  }

  /// The editor says that it has applied that many changes since it opened the document.
  mutating func acknowledge(_ applied: Int) throws(WorkspaceError) {
    guard (acknowledged...sent).contains(applied) else { throw .impossibleCount(possible: acknowledged...sent) }
    advance(by: applied - acknowledged)
  }

  /// Where selections in `seen` lie in the document's text.
  func catchUp(_ selections: [Selection]) -> [Selection] {
    selections.map(
      (movingChange ?? TextChange(lacking, map: PositionMap(lacking, oldLength: seen.count), in: seen, after: latest))
        .carry)
  }

  /// All that the editor lacks, if text moved in it. Edits alone would leave a keystroke where that text used to be.
  private var movingChange: TextChange? {
    guard steps.contains(where: { $0.map != nil }) else { return nil }
    var change = TextChange(EditList(), in: seen)
    var plain: [EditList] = []
    for step in steps {
      guard let map = step.map else {
        plain.append(step.edits)
        continue
      }
      if !plain.isEmpty { change = change.composed(with: TextChange(.composing(plain[...]), in: change.after)) }
      change = change.composed(with: TextChange(step.edits, map: map, in: change.after))
      plain = []
    }
    return plain.isEmpty ? change : change.composed(with: TextChange(.composing(plain[...]), in: change.after))
  }

  /// Takes the editor's change of `seen`. Afterwards `seen` is its new text, and what it still lacks is one unsent step.
  ///
  /// - Returns: the change to commit to the document.
  mutating func receive(_ change: TextChange, version: Int) -> TextChange {
    self.version = version
    guard let cause = steps.last?.cause else {
      seen = change.after
      latest = change.after
      return change
    }
    var again = Step(edits: lacking, cause: cause, diskTexts: steps.flatMap(\.diskTexts).suffix(Self.diskTextLimit))
    var edits = EditList()
    if !change.edits.isEmpty && again.diskTexts.contains(change.after) {
      // The editor reloaded the file itself, so the document has this change already.
      again.edits = TextChange(from: change.after, to: latest.bytes[...]).edits
    } else if let moving = movingChange {
      let merge = Merge(transforming: change.edits, over: moving, live: change.after)
      edits = merge.adjustments
      again.edits = merge.change.edits
      again.map = merge.change.map
    } else {
      edits = change.edits.transformed(over: again.edits, .left)
      again.edits = again.edits.transformed(over: change.edits, .right)
    }
    let transformed = TextChange(edits, in: latest)
    seen = change.after
    latest = transformed.after
    steps = [again]
    footprint = again.footprint
    return transformed
  }

  /// The one step that `receive` left is nothing that the editor could see, so it is not sent.
  mutating func dropInvisibleStep() {
    seen = latest
    steps = []
    footprint = 0
  }

  /// The change from `seen` to the document's text, and where the last of it came from.
  var missing: (change: TextChange, cause: Cause)? {
    steps.last.map { (TextChange(lacking, in: seen), $0.cause) }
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
  }
}
