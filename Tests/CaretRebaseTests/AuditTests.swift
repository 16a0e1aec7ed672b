import TestSupport
import Testing

@testable import CaretRebase

/// Breaks the rules of merging on purpose. The audit must then give the right text or a conflict, and never a third.
@Suite struct AuditTests {
  enum Sabotage: CaseIterable {
    case dropTyping, dropIncoming, doubleTyping, doubleIncoming, dropOneWord, hideConflict

    /// What a broken rule makes of a region, given the right patches.
    func broken(_ patches: [Patch]?, in region: Region) -> [Patch]? {
      let again = { (side: Versions.Side) in
        Patch(incoming: region.incoming.end(), base: region.base, content: .lines(side, region[side]))
      }
      switch self {
      case .dropTyping: return []
      case .dropIncoming: return [region.taking(.live)]
      case .doubleTyping: return patches.map { $0 + [again(.live)] }
      case .doubleIncoming: return patches.map { $0 + [again(.incoming)] }
      case .hideConflict: return patches ?? [region.taking(.live)]
      case .dropOneWord:
        return patches?.map { patch in
          guard case .words(var merge) = patch.content else { return patch }
          merge.splices = merge.splices.dropLast()
          return Patch(incoming: patch.incoming, base: patch.base, content: .words(merge))
        }
      }
    }
  }

  /// One for each rule: base, live, incoming.
  static let scenes = [
    ("a = 1\nb = 2\n", "a = 10\nb = 2\n", "a = 1\nb = 20\n"),
    ("send(mail)\n", "send(mail, now)\n", "post(mail)\n"),
    ("give(Coin a, b)\n", "give(Coin a, Note b)\n", "give(Note a, b)\n"),
    ("me.call(me.id)\n", "me.call(you.id)\n", "you.call(me.id)\n"),
    ("use { oak }\n", "use { oak, elm }\n", "use { oak, ash }\n"),
    ("go(job)\n", "go(job, twice)\n", "go(job, twice, log)\n"),
    ("top\nend\n", "top\nmine\nend\n", "top\ntheirs\nend\n"),
    ("top\nend\n", "top\nboth\nend\n", "top\nboth\nend\nmore\n"),
    ("x\n", "x\nuse cat\nuse dog\n", "x\nuse cat\nuse eel\n"),
    ("a\nb\nc\nd\n", "a\nd\n", "a\nb\n"),
    ("w = 1\n", "w = 2\n", "w = 3\n"),
    ("one\ntwo words\nsix\n", "one\ntwo more words\nsix\n", "one\nsix\n"),
    ("f(a)\n", "f(a);\n", "g(a)\n"),
    ("row(\"a b\", 1)\n", "row(\"a  b\", 1)\n", "row(\"a b\", 2)\n"),
    ("if a:\n  b()\n  c()\nd()\n", "if a:\n  b()\nc()\nd()\n", "if a:\n  b()\n  c()\ne()\n"),
    (
      "def f():\n  ring()\n  rest()\n", "def f():\n  ring()\n  count()\n  rest()\n",
      "def f():\n  if on:\n    ring()\n  rest()\n"
    ),
    (
      Sample.mean + "\n" + Sample.shout,
      Sample.mean.replacing("len(values)", with: "len(values) + 1") + "\n" + Sample.shout,
      Sample.shout + "\n" + Sample.mean
    ),
  ]

  @Test func aBodyStaysUnderItsHead() {
    let base = Rope("def f():\n  a()\n  if b:\n    c()\n")
    let change = { (text: String) in TextChange(from: base, to: ArraySlice(text.utf8)) }
    let typing = change("def f():\n  a()\n  with d:\n    if b:\n      c()\n")
    let incoming = change("  def f():\n    a()\n    if b:\n      c()\n")
    let passes = { (rest: String) in
      Audit.accepts(ArraySlice("  def f():\n    a()\n    with d:\n\(rest)".utf8), typing: typing, incoming: incoming)
    }
    #expect(passes("      if b:\n        c()\n"))
    #expect(!passes("      if b:\n      c()\n") && !passes("    if b:\n      c()\n"))
  }

  @Test(arguments: Sabotage.allCases) func noBrokenRuleIsSilentlyWrong(sabotage: Sabotage) {
    var random = SeededRandom(seed: 1)
    let generated = (0..<40).map { _ in LineEdits(isRestyled: random.below(2) == 0) { random.below($0) } }
    var caught = 0
    for (base, live, incoming) in Self.scenes + generated.map({ ($0.base, $0.live, $0.incoming) }) {
      let typing = TextChange(from: Rope(base), to: ArraySlice(live.utf8))
      let replacing = TextChange(from: Rope(base), to: ArraySlice(incoming.utf8))
      let right = Merge(typing: typing, incoming: replacing) { $0.settle($1) }
      for target in 0..<4 {
        var changed = 0
        let merge = Merge(typing: typing, incoming: replacing) { versions, region in
          defer { changed += 1 }
          return changed == target ? sabotage.broken(versions.settle(region), in: region) : versions.settle(region)
        }
        if merge.conflicts != right.conflicts || (sabotage == .hideConflict && !merge.conflicts.isEmpty) { caught += 1 }
        #expect(right.conflicts.isEmpty || !merge.conflicts.isEmpty)
        let isReported = merge.conflicts != right.conflicts && !merge.conflicts.isEmpty
        // The order of lines that a formatter sorted is cosmetic too.
        let isRight =
          base.hasPrefix("base") ? content(merge).sorted() == content(right).sorted() : content(merge) == content(right)
        #expect(isReported || isRight, "\(content(merge).difference(from: content(right)).map { "\($0)" })")
        #expect(
          words(live).filter { $0.hasPrefix("typed") }.allSatisfy { name in words(merge).count { $0 == name } == 1 })
      }
    }
    #expect(caught > 0)
  }

  /// The text but for the size of its indentation, which is cosmetic.
  private func content(_ merge: Merge) -> [Substring] {
    merge.change.after.string.split(separator: "\n").map { $0.drop(while: \.isWhitespace) }
  }

  private func words(_ merge: Merge) -> [Substring] { words(merge.change.after.string) }
  private func words(_ text: String) -> [Substring] { text.split { !$0.isLetter && !$0.isNumber } }
}
