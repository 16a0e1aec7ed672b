import CaretText

/// A document's latest commits, from which earlier revisions can be rebuilt.
struct History: Sendable {
  /// Past either limit the oldest commits are forgotten, and a base among them is `unknownRevision`. The largest
  /// commit is left out of the bytes, so that no single change, however large, pushes out those before it.
  static let commitLimit = 10_000
  static let byteLimit = 16 << 20
  /// How many earlier texts of the right length are compared in a search.
  private static let mostCompared = 64

  /// Oldest first.
  private(set) var commits: [Commit] = []
  private var footprint = Footprint()

  private struct Footprint {
    var total = 0
    var largest = 0

    var counted: Int { total - largest }

    func adding(_ commit: Commit) -> Footprint {
      Footprint(total: total + commit.footprint, largest: max(largest, commit.footprint))
    }
  }

  mutating func record(_ commit: Commit) {
    commits.append(commit)
    footprint = footprint.adding(commit)
    // Going an eighth over keeps the next keystrokes from shifting the array again.
    guard commits.count > Self.commitLimit / 8 * 9 || footprint.counted > Self.byteLimit / 8 * 9 else { return }
    footprint = Footprint()
    var kept = 0
    for commit in commits.suffix(Self.commitLimit).reversed() {
      guard footprint.adding(commit).counted <= Self.byteLimit else { break }
      footprint = footprint.adding(commit)
      kept += 1
    }
    commits.removeFirst(commits.count - kept)
  }

  /// The last `count` commits, oldest first; nil if they are not all kept.
  func last(_ count: Int) -> ArraySlice<Commit>? { count <= commits.count ? commits.suffix(count) : nil }

  /// The text `count` commits before `current`.
  func text(_ count: Int, before current: Rope) -> Rope? {
    last(count).map { Self.text(before: $0, endingIn: current) }
  }

  /// How many commits ago, up to `count`, the text was `wanted`.
  func age(of wanted: ArraySlice<UInt8>, within count: Int, before current: Rope) -> Int? {
    var rebuilt = (text: current, age: 0)
    var length = current.count
    var compared = 0
    for age in 0...min(count, commits.count) where compared < Self.mostCompared {
      if age > 0 { length -= commits[commits.count - age].edits.growth }
      guard length == wanted.count else { continue }
      let text = Self.text(before: commits.suffix(age).dropLast(rebuilt.age), endingIn: rebuilt.text)
      if text.equals(wanted) { return age }
      rebuilt = (text, age)
      compared += 1
    }
    return nil
  }

  /// Walks back from the earliest text that one of the `commits` keeps, or else from the text that they led to.
  static func text(before commits: ArraySlice<Commit>, endingIn last: Rope) -> Rope {
    let undone = commits.prefix { $0.keptText == nil }
    let start = commits.dropFirst(undone.count).first?.keptText ?? last
    return start.applying(.composing(undone.reversed().map(\.inverse)[...]))
  }
}
