import CaretText

/// What the lines above a line make of it. One law holds it: where the two sides' texts meet in the result, a line
/// stands as it does on a side that has it.
///
///     live         incoming       result
///     a()          return a()     return a()
///     b()                         b()           follows an exit, which it does on no side
struct Footing {
  private enum Trait {
    /// The statement before it leaves the block.
    case followsExit
    /// It is a branch after the last one or after a statement with no condition, or a `#!` after the first line.
    case comesTooLate
    /// It lies under or after `if (x)` or the like, which has no brace and so takes exactly one statement.
    case hasBareHead
    /// It is indented under a comment.
    case hasCommentedHead
  }

  private static let exits = Lines.words("break continue goto raise return throw")
  private static let conditions = Lines.words("if unless")
  private static let branches = Lines.words("else elif elsif")
  private static let heads = Lines.words("else for foreach if while")

  /// A line may lose these, and gains none.
  private var traits = Set<Trait>()
  /// Whether the line above ends in a backslash.
  private let isContinued: Bool
  private let section: UInt64?
  /// The first of the lines that its traits come from.
  private var cause: Int

  /// Faults cover a line and what it stands under, so that their conflict takes both.
  static func faults(in round: Round, _ versions: Versions) -> [Audit.Fault] {
    let (live, incoming, result) = (versions.live, versions.incoming, round.result)
    let (origins, conflicts) = (round.origins, round.conflicts)
    let written = Shifts(round.changes.incoming.edits).written
    let edges = written.flatMap { [$0.lowerBound, $0.upperBound] }.map { result.line(at: $0) }
    let seams = Set(edges.flatMap { [$0, $0 + 1] }.compactMap { result.written(from: min($0, result.count)) })
    let typed = TypedLines.faults(in: round, versions)
    guard typed.isEmpty else { return typed }
    return seams.sorted().flatMap { line -> [Audit.Fault] in
      let (footing, text) = (Footing(of: line, in: result), result.content(line).indices)
      let reach = result.start(of: footing.cause)..<text.upperBound
      let sides = [(Version.live, live, origins.live), (.incoming, incoming, origins.incoming)]
      let twins = sides.compactMap { version, side, map in
        map.parts(of: text).first.map { (version: version, side: side, line: side.line(at: $0.new)) }
      }
      guard !twins.isEmpty, !conflicts.touch(reach),
        !twins.contains(where: { footing.isAllowed(by: Footing(of: $0.line, in: $0.side)) })
      else { return [] }
      let ends = [reach.lowerBound, reach.upperBound].map { origins.incoming.map($0, sticking: .left) }
      return [Audit.Fault(version: .incoming, range: min(ends[0], ends[1])..<max(ends[0], ends[1]))]
        + twins.map { Audit.Fault(version: $0.version, range: $0.side.content($0.line).indices) }
    }
  }

  private init(of line: Int, in text: Lines) {
    let (own, depth) = (text.content(line), text.depth(line))
    /// The nearest line that is not blank and fits, from `first` upward.
    func nearest(from first: Int = line - 1, where fits: (Int) -> Bool) -> Int? {
      stride(from: first, through: max(0, line - Lines.reach), by: -1).first { fits($0) && !text.isBlank($0) }
    }
    let isCode = { !Comments.fills(text.content($0)) }
    isContinued = line > 0 && text.content(line - 1).last == UInt8(ascii: "\\")
    section =
      text.isSection(line)
      ? nil : (0..<line).suffix(Lines.reach).last(where: text.isSection).map { text[$0].fingerprint }
    cause = nearest { _ in true } ?? line
    if line > 0 && own.starts(with: "#!".utf8) { traits.insert(.comesTooLate) }
    guard !Comments.fills(own) else { return }
    let code = nearest(where: isCode)
    let comments = ((code.map { $0 + 1 } ?? max(0, line - Lines.reach))..<line).filter { !text.isBlank($0) }
    // The blanks after a comment's mark count as its indentation.
    if comments.contains(where: {
      text.depth($0) + text.content($0).drop { !$0.isSpaceOrTab }.prefix(while: \.isSpaceOrTab).width < depth
    }) {
      traits.insert(.hasCommentedHead)
    }
    for head in [code, depth == 0 ? nil : nearest { text.depth($0) < depth && isCode($0) }] {
      guard let head, Self.isBareHead(head, in: text) else { continue }
      traits.insert(.hasBareHead)
      let start = nearest(from: head) {
        text.depth($0) <= text.depth(head) && isCode($0) && !text.continuesStatement($0)
      }
      cause = start ?? head
    }
    guard let sibling = nearest(where: { text.depth($0) <= depth && isCode($0) }).map(text.firstLine),
      text.depth(sibling) == depth, case let words = Self.words(of: text.content(sibling)), let word = words.first
    else { return }
    if !text.continuesStatement(line) {
      guard Self.exits.contains(word), !words.contains(where: Self.conditions.contains) else { return }
      traits.insert(.followsExit)
      cause = sibling
    } else if Self.branches.contains(Self.words(of: own).first ?? []) {
      let followsStatement =
        !words.contains(where: Self.conditions.contains)
        && (sibling == code || Self.heads.subtracting(Self.branches).contains(word))
      if followsStatement { cause = text.head(of: line) ?? cause }
      if followsStatement || (words.count == 1 && Self.branches.contains(word)) { traits.insert(.comesTooLate) }
    }
  }

  private func isAllowed(by own: Footing) -> Bool {
    traits.isSubset(of: own.traits) && isContinued == own.isContinued
      && (section == own.section || section == nil || own.section == nil)
  }

  private static func words(of line: ArraySlice<UInt8>) -> [ArraySlice<UInt8>] { line.split { !$0.isASCIIWordByte } }

  private static func isBareHead(_ line: Int, in text: Lines) -> Bool {
    let content = text.content(line)
    guard content.last == UInt8(ascii: ")") || content.last == UInt8(ascii: "e"),
      case let words = words(of: content.prefix { $0 != UInt8(ascii: "(") }), !words.isEmpty,
      words.allSatisfy(heads.contains)
    else { return false }
    return text.code(from: line + 1).map { text.content($0).first != UInt8(ascii: "{") } ?? true
  }
}
