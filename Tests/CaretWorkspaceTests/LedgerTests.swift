import CaretRebase
import Testing

@testable import CaretWorkspace

/// What becomes of saved and unsaved text when the file changes, by how the writer's base is known.
@Suite struct LedgerTests {
  private static let start = "one = 1\ntwo = 2\nsix = 6\nten = 10\n"
  private static let saved = start.replacing("one = 1", with: "one = 1 + saved")
  private static let stale = start.replacing("ten = 10", with: "ten = X")

  /// A desk on which Ann has typed and saved. With a slow clock, she has paused by the time anything else happens.
  private func desk(isStillTyping: Bool, start: String = Self.start, saved: String = Self.saved) throws -> (
    desk: Desk, ann: Buffer
  ) {
    let desk = Desk(start, tick: isStillTyping ? 1 : Ledger.typingPause)
    let ann = desk.open("ann")
    desk.document.fileHolds(desk.document.text)
    try ann.type(saved, at: nil)
    desk.document.fileHolds(written: desk.document.snapshot)
    return (desk, ann)
  }

  private func hunks(_ desk: Desk, _ kind: Hunk.Kind) -> [String] {
    desk.document.review.hunks.filter { $0.kind == kind }.map { String(utf8: $0.other(in: desk.document.text)) }
  }

  /// The conflicts of an earlier merge are carried through them, and one that reached past its text would trap.
  @Test func theAdjustmentsOfSeveralStepsLeadFromTheTextThatTheyAreCarriedOnto() {
    let texts = ["a\nb\n", "a long first line\na\nb\n", "a long first line\na\nb\nlast\n"].map {
      Snapshot(text: Rope($0))
    }
    let past = Past(ledger: Ledger(), history: History(), live: texts[2], now: 0)
    let merge = past.merge(
      zip(texts, texts.dropFirst()).map { Past.Step(before: $0, after: $1) }, onto: ArraySlice("a\nc\nb\n".utf8))
    #expect(merge.change.after.string == "a long first line\na\nc\nb\nlast\n")
    #expect(merge.adjustments.map(\.range) == [0..<0, 6..<6])
  }

  @Test func gitTakesSavedTextAwayAndLeavesUnsavedText() throws {
    let (desk, ann) = try desk(isStillTyping: true)
    try ann.type(Self.saved.replacing("six = 6", with: "six = 66"), at: nil)
    try desk.write(Self.stale, parent: .git, by: .git)
    #expect(desk.document.text.string == Self.stale.replacing("six = 6", with: "six = 66"))
    #expect(desk.document.review.hunks.isEmpty)
  }

  @Test(arguments: [false, true]) func aConflictEndsWithItsCauseUnlessItHoldsSavedText(isSaved: Bool) throws {
    let (desk, ann) = try desk(isStillTyping: false)
    let (theirs, mine) = (
      isSaved ? Self.saved : Self.start.replacing("one = 1", with: "one = 7"),
      Self.start.replacing("one = 1", with: "uno")
    )
    try desk.write(Self.start, parent: .git, by: .git)
    try ann.type(mine, at: nil)
    try desk.write(theirs, parent: .git, by: .git)
    let conflicts = hunks(desk, .conflict)
    try #require(conflicts.count == 1)
    try desk.write(Self.stale)
    #expect(desk.document.text.string == mine.replacing("ten = 10", with: "ten = X"))
    #expect(hunks(desk, .conflict) == (isSaved ? conflicts : []))
  }

  @Test func aResolutionIsAConflictOnEitherBranch() throws {
    let (ours, theirs) = ("top\nx = ours()\nend\n", "top\nx = theirs()\nend\n")
    let desk = Desk(ours, tick: Ledger.typingPause)
    let ann = desk.open("ann")
    desk.document.fileHolds(desk.document.text)
    try desk.write("top\n<<<<<<< HEAD\nx = ours()\n=======\nx = theirs()\n>>>>>>> f\nend\n", parent: .git, by: .git)
    let block = Edit(4..<desk.document.text.count - 4, text: ArraySlice("x = both()\n".utf8))
    _ = try desk.document.commit(EditList([block]), by: ann.author, label: "resolve")
    for (file, word) in [(ours, "ours"), (theirs, "theirs")] {
      try desk.write(file, parent: .git, by: .git)
      #expect(desk.document.text.string == file || hunks(desk, .conflict).contains { $0.contains(word) })
    }
  }

  @Test(arguments: [
    ("if a:\n    b()\n", "if a:\n    b()\n    if c:\n        d()\n", "d()\n", "        break\n", nil),
    (
      "def f():\n\tx()\n\ty()\n", "def f():\n    x()\n    y()\n", "x()\n", "    log()\n",
      "def f():\n\tx()\n\tlog()\n\ty()\n"
    ),
    ("res = []\n\n\nuse(res)\n\n\nend\n", "out = []\n\n\nuse(out)\n\n\nend\n", "end\n", "out.clear()\n", nil),
    (
      "for x in y:\n    a(x)\nif y:\n    b()\nend()\n", "for x in y:\n    a(x)\nend()\n", "a(x)\n", "    c(x)\n",
      "for x in y:\n    a(x)\n    c(x)\nif y:\n    b()\nend()\n"
    ),
    (
      "for x in y:\n    a(x)\nend()\n", "for x in y:\n    a(x)\nif y:\n    b()\nend()\n", "b()\n", "else:\n    c()\n",
      nil
    ),
  ])
  func takingBackMergesAsAToolsChangeDoes(start: String, tool: String, anchor: String, typed: String, clean: String?)
    throws
  {
    let desk = Desk(start, tick: Ledger.typingPause)
    let ann = desk.open("ann")
    try desk.replace(with: tool)
    try ann.type(tool.replacing(anchor, with: anchor + typed), at: nil)
    _ = try desk.document.resolve(using: .other, by: ann.author) { _ in true }
    #expect(clean.map { $0 == desk.document.text.string } ?? !hunks(desk, .conflict).isEmpty)
  }

  @Test func aDiscardGluesNoTypingToAnotherLine() throws {
    let (desk, ann) = try desk(isStillTyping: false)
    try ann.type("seen = set()\n" + Self.saved, at: nil)
    try desk.open("bob").type("  # mine", at: 12)
    _ = try desk.document.discard(by: ann.author)
    #expect(desk.document.text.string == "seen = set()  # mine\n" + Self.saved && hunks(desk, .conflict) == [""])
  }

  @Test func aDeclaredWriteOwesTheFileWhatItLeftOut() throws {
    let (desk, ann) = try desk(isStillTyping: false)
    let both = Self.saved.replacing("ten = 10", with: "ten = X")
    try ann.type("typed\n" + Self.saved, at: nil)
    try desk.write(Self.stale, parent: .declared(Snapshot(text: Rope(Self.start))), by: Author(Client(id: 9)))
    #expect(desk.document.text.string == "typed\n" + both)
    #expect(desk.document.owesFile && desk.document.owedText.string == both)
    _ = desk.document.fileHolds(owed: desk.document.owedText)
    _ = try desk.document.discard(by: ann.author)
    #expect(!desk.document.owesFile && desk.document.text.string == both)
  }

  @Test func savedTextYieldsToAGuessAndIsAnUndoneHunk() throws {
    let desk = try desk(isStillTyping: false).desk
    try desk.write(Self.stale)
    #expect(desk.document.text.string == Self.stale && hunks(desk, .undone) == ["one = 1 + saved\n"])
  }

  @Test func undoneHunksThatAWriteJoinsKeepAllTheirTextOnAnotherBranch() throws {
    let desk = try desk(
      isStillTyping: false, start: "top\n\nsend(a)\n\nend\n", saved: "top\n\nfirst(x)\nsend(a)\nsecond(y)\n\nend\n"
    ).desk
    try desk.write("TOP\n\nsend(a)\n\nend\n")
    try #require(hunks(desk, .undone).count == 2)
    try desk.write("TOP\n\nsend(b, a)\n\nend\n")
    try desk.write("other\n\nsend(a)\n\nend\n", parent: .git, by: .git)
    let kept = KeptHunks(joining: desk.document.hunksToKeep(isClosing: true)?() ?? [])
    for others in [hunks(desk, .undone), kept.items.map { String(utf8: $0.other) }] {
      #expect(others.joined().contains("first(x)") && others.joined().contains("second(y)"), "\(others)")
    }
  }

  @Test func aSavedDepthIsUndoneBesideANewLineToo() throws {
    let desk = try desk(
      isStillTyping: false, start: "for x in y:\n    a(x)\nb()\n", saved: "for x in y:\n    a(x)\n    b()\n"
    ).desk
    try desk.write("for x in y:\n    a(x)\n    new(x)\nb()\n")
    #expect(hunks(desk, .undone) == ["    b()\n"])
  }

  @Test(arguments: [false, true]) func aRunOfTypingStaysAndConflictsUnlessItWentOn(wentOn: Bool) throws {
    let (desk, ann) = try desk(isStillTyping: true)
    if wentOn { try ann.type(Self.saved.replacing("saved", with: "saved2"), at: nil) }
    try desk.write(Self.stale)
    #expect(desk.document.text.string == Self.stale.replacing("one = 1", with: "one = 1 + saved" + (wentOn ? "2" : "")))
    #expect(hunks(desk, .conflict) == (wentOn ? [] : ["one = 1\n"]) && !desk.document.owesFile)
  }

  @Test func whatAStaleWriteLeftOutOutlastsADiscardAndClosing() throws {
    let (desk, ann) = try desk(isStillTyping: true)
    let bob = desk.open("bob")
    try bob.type(Self.saved + "bob\n", at: nil)
    try desk.write(Self.stale)
    _ = try desk.document.discard(by: bob.author)
    #expect(desk.document.text.string == Self.stale.replacing("one = 1", with: "one = 1 + saved"))
    let kept = KeptHunks(joining: desk.document.hunksToKeep(isClosing: true)?() ?? [])
    #expect(kept.carried(onto: Rope(Self.stale)).hunks.map(\.kind) == [.undone, .change])
    _ = try desk.document.discard(by: ann.author)
    #expect(desk.document.text.string.contains("saved"))
  }

  @Test func aHalfResolvedConflictGoesWithItsVersionAndComesBack() throws {
    let (desk, ann) = try desk(isStillTyping: false)
    let marked = Self.saved.replacing("two = 2\n", with: "<<<<<<< HEAD\ntwo = 2\n=======\ntwo = II\n>>>>>>> other\n")
    let half = marked.replacing("<<<<<<< HEAD\ntwo = 2\n=======\n", with: "")
    try desk.write(marked, parent: .git, by: .git)
    try ann.type(half, at: nil)
    for (file, text) in [(Self.saved, Self.saved), (Self.saved + "x\n", Self.saved + "x\n"), (marked, half)] {
      try desk.write(file, parent: .git, by: .git)
      #expect(desk.document.text.string == text && desk.document.review.hunks.isEmpty)
    }
  }

  @Test(arguments: ["", "two = 3\n"]) func theFilesSideOfAConflictGoesWithThatFile(line: String) throws {
    let (desk, ann) = try desk(isStillTyping: false)
    let typed = Self.saved.replacing("ten = 10", with: "ten = 100")
    try ann.type(typed.replacing("two = 2", with: "two = 22"), at: nil)
    try desk.write(Self.saved.replacing("two = 2\n", with: line))
    _ = try desk.document.resolve(using: .other, by: ann.author) { $0.kind == .conflict }
    try desk.write(Self.saved, parent: .git, by: .git)
    #expect(desk.document.text.string == typed && hunks(desk, .conflict) == [])
  }

  @Test func aChangeThatWasTakenBackInTheFileTooCanBeMadeAgain() throws {
    let (desk, ann) = try desk(isStillTyping: false)
    let changed = Self.saved.replacing("ten = 10", with: "ten = X")
    try desk.write(changed)
    _ = try desk.document.resolve(using: .other, by: ann.author) { _ in true }
    try desk.write(Self.saved, parent: .git, by: .git)
    try desk.write(changed)
    #expect(desk.document.text.string == changed)
  }

  @Test func aLikeLineInThePlaceOfASavedOneIsUndone() throws {
    let (desk, ann) = try desk(isStillTyping: false)
    try ann.type(Self.saved + "check(context, fast)\n", at: nil)
    desk.document.fileHolds(written: desk.document.snapshot)
    try desk.write(Self.saved + "notify(all)\n")
    #expect(hunks(desk, .undone) == ["check(context, fast)\n"])
  }

  @Test func aConflictEndsWhenTheFileNoLongerMakesItAndStaysResolvedWhileItDoes() throws {
    let (desk, ann) = try desk(isStillTyping: false)
    try ann.type(Self.saved.replacing("two = 2", with: "two = 22"), at: nil)
    try desk.write(Self.saved.replacing("two = 2", with: "two = 3"))
    #expect(hunks(desk, .conflict) == ["3"])
    try desk.write(Self.saved + "more\n")
    #expect(hunks(desk, .conflict).isEmpty)
    try desk.write(Self.saved.replacing("two = 2", with: "two = 4"))
    _ = try desk.document.resolve(using: .current, by: ann.author) { _ in true }
    try desk.write("top\n" + Self.saved.replacing("two = 2", with: "two = 4"))
    #expect(hunks(desk, .conflict).isEmpty && desk.document.text.string.contains("two = 22"))
  }

  @Test func takingAChangeBackKeepsWhatWasTypedInIt() throws {
    let (desk, ann) = try desk(isStillTyping: false)
    let moved = "ten = 10\n" + Self.saved.replacing("ten = 10\n", with: "")
    try desk.write(moved)
    try ann.type(moved.replacing("ten = 10", with: "ten = more + 10"), at: nil)
    _ = try desk.document.resolve(using: .other, by: ann.author) { _ in true }
    #expect(desk.document.text.string == Self.saved.replacing("ten = 10", with: "ten = more + 10"))
  }

  @Test func aCommitEndsTheChangesThatItContains() throws {
    let desk = try desk(isStillTyping: false).desk
    let first = Self.saved.replacing("two = 2", with: "two = II")
    try desk.write(first.replacing("ten = 10", with: "ten = X"))
    _ = desk.document.endChanges(in: ArraySlice(first.utf8))
    #expect(hunks(desk, .change) == ["ten = 10\n"])
  }

  @Test func itStaysWithinItsLimits() throws {
    let desk = Desk("x\n", tick: 1)
    let editors = [desk.open("ann"), desk.open("bob")]
    for count in 0..<Ledger.limits.layers + 100 {
      _ = try desk.document.commit(EditList([Edit(0..<0, "k")]), by: editors[count % 2].author, label: "key")
      if count < 200 { desk.document.fileHolds(written: desk.document.snapshot) }
    }
    let ledger = desk.document.state.ledger
    #expect(ledger.versions.count == Ledger.limits.versions && ledger.layers.count == Ledger.limits.layers)
  }
}
