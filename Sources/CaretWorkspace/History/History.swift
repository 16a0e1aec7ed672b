import CaretText

/// A document's latest changes, from which earlier revisions can be rebuilt.
struct History {
  /// Past either limit the oldest changes are forgotten, and a base among them is `unknownRevision`.
  static let stepLimit = 10_000
  static let byteLimit = 16 << 20
  /// How many earlier texts of the right length are compared in a search.
  private static let mostCompared = 64

  private struct Step {
    var edits: EditList
    var inverse: EditList

    var footprint: Int { edits.footprint + inverse.footprint }
  }

  private var steps: [Step] = []
  private var footprint = 0

  mutating func record(_ change: TextChange) {
    guard 2 * change.edits.footprint - change.edits.growth <= Self.byteLimit else {
      self = History()
      return
    }
    let step = Step(edits: change.edits, inverse: change.edits.inverted(in: change.before))
    steps.append(step)
    footprint += step.footprint
    guard steps.count > Self.stepLimit + Self.stepLimit / 8 || footprint > Self.byteLimit else { return }
    var dropped = 0
    while steps.count - dropped > Self.stepLimit || footprint > Self.byteLimit {
      footprint -= steps[dropped].footprint
      dropped += 1
    }
    steps.removeFirst(dropped)
  }

  /// The last `count` changes, oldest first; nil if they are not all kept.
  func last(_ count: Int) -> [EditList]? { count <= steps.count ? steps.suffix(count).map(\.edits) : nil }

  /// The text `count` changes before `current`.
  func text(_ count: Int, before current: Rope) -> Rope? {
    guard count <= steps.count else { return nil }
    return current.applying(.composing(steps.suffix(count).reversed().map(\.inverse)[...]))
  }

  /// How many changes ago, up to `count`, the text was `wanted`.
  func age(of wanted: ArraySlice<UInt8>, within count: Int, before current: Rope) -> Int? {
    var (text, age, compared) = (current, 0, 0)
    var length = current.count
    for back in 0...min(count, steps.count) where compared < Self.mostCompared {
      if back > 0 { length += steps[steps.count - back].inverse.growth }
      guard length == wanted.count else { continue }
      text = text.applying(.composing(steps[steps.count - back..<steps.count - age].reversed().map(\.inverse)[...]))
      if text.equals(wanted) { return back }
      (age, compared) = (back, compared + 1)
    }
    return nil
  }
}
