import CaretRebase
import TestSupport
import Testing

@testable import CaretWorkspace

@Suite struct ReviewTests {
  private static let poem = "sun up\nmoon is out\nstar\nwind\nrain\nroot\nseed\n"

  let desk = Desk(Self.poem)
  let ann: Buffer

  init() {
    ann = desk.open("ann")
    desk.document.fileHolds(desk.document.text)
  }

  private var text: String { desk.document.text.string }

  /// Each as "kind: current|other".
  private var hunks: [String] {
    let text = desk.document.text
    return desk.document.review.hunks.map {
      "\($0.kind): \(text.string(in: $0.range(in: text)))|\(String(utf8: $0.other(in: text)))"
    }
  }

  private func change(_ old: String, to new: String) throws { try desk.replace(with: text.replacing(old, with: new)) }

  /// Reports exactly this edit, behind the first `after`.
  private func type(_ new: String, after: String, erasing: String = "") throws {
    let start = try #require(Array(text.utf8).firstRange(of: (after + erasing).utf8)).lowerBound + after.utf8.count
    try type(Edit(start..<start + erasing.utf8.count, new))
  }

  private func type(_ edit: Edit) throws {
    let change = TextChange(EditList([edit]), in: desk.document.text)
    _ = try desk.document.commit(Transaction(change: change, author: ann.author, cause: .typing))
  }

  private func takeBack(where isChosen: (Hunk) -> Bool = { _ in true }) throws {
    _ = try desk.document.resolve(using: .other, by: ann.author, where: isChosen)
  }

  @Test(arguments: ["cloud\nmist\nfog\n", "", "star\ncomet\n"])
  func linesThatAreErasedAndPutBackLeaveAHunkAsItWas(new: String) throws {
    try change("star\n", to: new)
    let (before, changed) = (hunks, desk.document.text)
    for first in 0..<changed.lineCount - 1 {
      for end in first + 1..<changed.lineCount {
        let (start, erased) = (changed.lineStart(first), changed.lineStart(first)..<changed.lineStart(end))
        try type(Edit(erased, ""))
        try type(Edit(start..<start, changed.string(in: erased)))
        #expect(hunks == before)
      }
    }
    try takeBack()
    #expect(text == Self.poem)
  }

  @Test(arguments: 0..<40) func editsThatAreUndoneLeaveTheHunksAsTheyWere(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    try type(" high", after: "sun up")
    let typed = text
    try desk.replace(
      with: Self.poem.replacing("sun up", with: "dawn").replacing("wind\n", with: "").appending("tree\n"))
    try #require(text != typed && hunks.count > 1)
    var done: [(undo: Edit, hunks: [String])] = []
    for _ in 0..<4 {
      let start = random.below(text.utf8.count + 1)
      let edit = Edit(start..<min(start + random.below(9), text.utf8.count), random.pick(["#", "%\n"]))
      done.append((EditList([edit]).inverted(in: desk.document.text)[0], hunks))
      try type(edit)
    }
    for (undo, before) in done.reversed() {
      try type(undo)
      #expect(hunks == before)
    }
  }

  @Test func anErasureAcrossAHunksEdgeStaysWhenTheHunkIsTakenBack() throws {
    try change("star\n", to: "cloud\nmist\nfog\n")
    try type("", after: "sun up\n", erasing: "moon is out\ncloud\n")
    try takeBack()
    #expect(text == Self.poem.replacing("moon is out\n", with: "") && hunks == [])
  }

  @Test(arguments: [("cloud\nmist\n", "moon is out\ncloud\n"), ("", "moon is out\nwind\n")], [false, true])
  func linesThatArePutBackAfterAChangeElsewhereRejoinTheirHunk(lines: (new: String, erased: String), isTyped: Bool)
    throws
  {
    try change("star\n", to: lines.new)
    try type("", after: "sun up\n", erasing: lines.erased)
    if isTyped { try type("s", after: "seed") } else { try change("seed", to: "seeds") }
    try type(lines.erased, after: "sun up\n")
    try takeBack { $0.id == 1 }
    #expect(text == Self.poem.replacing("seed", with: "seeds"))
  }

  @Test func undoingATakingBackAndTheErasureBeforeItLeavesTheHunkAsItWas() throws {
    try change("star\n", to: "cloud\nmist\n")
    let before = hunks
    try type("", after: "sun up\n", erasing: "moon is out\ncloud\n")
    try takeBack()
    try type("mist\n", after: "sun up\n", erasing: "star\n")
    try type("moon is out\ncloud\n", after: "sun up\n")
    #expect(hunks == before)
  }

  @Test func aChangeThatUnsavedTypingHasEndedIsKeptForTheNextOpening() throws {
    try change("star\n", to: "cloud\n")
    let changed = desk.document.text
    desk.document.fileHolds(written: desk.document.snapshot)
    try type("star", after: "out\n", erasing: "cloud")
    try #require(hunks == [])
    let kept = KeptHunks(joining: desk.document.hunksToKeep(isClosing: true)?() ?? [])
    #expect(kept.carried(onto: changed).hunks.map { String(utf8: $0.other(in: changed)) } == ["star\n"])
  }

  @Test func anUndoDoesNotBringBackAHunkThatWasKeptMeanwhile() throws {
    try change("star\n", to: "cloud\nmist\n")
    try type("", after: "out\n", erasing: "cloud\n")
    _ = try desk.document.resolve(using: .current, by: ann.author) { _ in true }
    try type("cloud\n", after: "out\n")
    #expect(hunks == [])
  }

  @Test func whatIsErasedInAHunkAndWrittenAgainDoesNotPileUp() throws {
    try change("moon is out", to: "an owl calls twice at dusk")
    for _ in 0..<5 {
      try type("", after: "an owl ", erasing: "calls twice ")
      try change("an owl at", to: "an owl calls twice at")
    }
    #expect(desk.document.review.hunks.map(\.untyped) == [nil])
    try takeBack()
    #expect(text == Self.poem)
  }

  @Test func aChangeThatWasTakenBackAndNotSavedIsStillToReview() throws {
    let file = Self.poem.replacing("star", with: "comet")
    try desk.write(file)
    try takeBack()
    let kept = KeptHunks(joining: desk.document.hunksToKeep(isClosing: true)?() ?? [])
    #expect(kept.carried(onto: Rope(file)).hunks.map(\.kind) == [.change])
  }

  @Test(arguments: 0..<200) func manyEditsInOneHunkLeaveItsTextsWhole(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let pieces = ["x", " ", ";", "\n", "let", " = "]
    let desk = Desk(random.text(pieces: 12, from: pieces))
    let author = desk.open("ann").author
    try desk.replace(with: random.text(pieces: 10, from: pieces))
    for _ in 0..<3 {
      _ = try desk.document.commit(random.edits(in: desk.document.text, most: 6, reach: 2), by: author, label: "edit")
      #expect(desk.document.review.hunks.allSatisfy { $0.span.upperBound <= desk.document.text.count })
    }
  }

  @Test(arguments: ["undo", "discard", "close"]) func savedTypingThatWasTakenBackInComesBackAsAHunk(way: String) throws
  {
    try type(" and tide", after: "moon")
    desk.document.fileHolds(desk.document.text)
    for _ in 1...4 { _ = desk.document.clock() }
    try desk.write(Self.poem)
    let before = hunks
    try #require(before == ["undone: moon is out\n|moon and tide is out\n"])
    try type("x", after: "root")
    try takeBack()
    #expect(hunks == [])
    if way == "close" {
      let returned = KeptHunks(joining: desk.document.hunksToKeep(isClosing: true)?() ?? []).carried(
        onto: Rope(Self.poem)
      ).hunks
      return #expect(returned.map { String(utf8: $0.other(in: Rope(Self.poem))) } == ["moon and tide is out\n"])
    } else if way == "undo" {
      try type("", after: "moon", erasing: " and tide")
    } else {
      _ = try desk.document.discard(by: ann.author)
    }
    #expect(hunks == before)
  }

  @Test func aKeptConflictEndsInATextThatHasItsOtherSide() {
    let kept = KeptHunks(
      [.init(kind: .conflict, source: "disk", range: 4..<7, other: ArraySlice("big cat".utf8))], in: Rope("the cat\n"))
    #expect(kept.carried(onto: Rope("the big cat\n")).hunks.isEmpty)
    #expect(kept.carried(onto: Rope("the red cat\n")).hunks.count == 1)
  }

  @Test(
    arguments: [
      // The text that is opened, its file's, and the hunk's side in it if that comes back.
      ("x = 99 // why", "x = 77", nil), ("x = (99 + 1)", "x = 77", nil), ("x = 98", "x = 77", nil),
      ("x = 99 // why", "x = 99 // why", nil), ("x = 77", "x = 77", "77"), ("x = 55", "x = 55", "55"),
      ("let x = 77", "x = 77", "77"), ("x = 77", "x = 7", "77"),
    ] as [(String, String, String?)])
  func anEndedHunkComesBackOnlyWhereItsEndIsGone(opened: String, saved: String, current: String?) {
    let conflict = KeptHunks.Item(kind: .conflict, source: "disk", range: 4..<6, other: ArraySlice("99".utf8))
    let ended = KeptHunks([conflict], in: Rope("x = 77\n")).asEnded
    let kept = KeptHunks(joining: [ended, KeptHunks([], in: Rope("x = 99 // why\n"))])
    let text = Rope(opened + "\n")
    let carried = kept.carried(onto: text, saved: Rope(saved + "\n"))
    #expect(carried.hunks.map { text.string(in: $0.range(in: text)) } == (current.map { [$0] } ?? []))
    #expect(carried.ended.items.count == (current == nil ? 1 : 0))
  }

  @Test func anOpenConflictOutlastsUnsavedTypingInIt() {
    let conflict = KeptHunks.Item(kind: .conflict, source: "disk", range: 4..<6, other: ArraySlice("99".utf8))
    let kept = KeptHunks([conflict], in: Rope("x = 77\n"))
    #expect(kept.carried(onto: Rope("x = 98\n"), saved: kept.text).hunks.count == 1)
  }

  @Test func aHunkOfHundredsOfLinesTakesAnEditInEach() throws {
    let lines = { (word: String) in (0..<300).map { "total\($0) = \(word) + \($0)\n" }.joined() }
    try desk.replace(with: lines("first"))
    _ = try desk.document.resolve(using: .current, by: ann.author) { _ in true }
    try desk.replace(with: lines("second"))
    let change = TextChange(from: desk.document.text, to: ArraySlice(lines("sec").utf8))
    _ = try desk.document.commit(Transaction(change: change, author: ann.author, cause: .typing))
    #expect(hunks == ["change: \(lines("sec"))|\(lines("first"))"])
  }

  @Test func eachPlaceIsAHunkOfWholeLines() throws {
    try desk.replace(with: "sun up\ncomet is out\nstar\nrain\nroot\nleaf\nseed\n")
    #expect(hunks == ["change: comet is out\n|moon is out\n", "change: |wind\n", "change: leaf\n|"])
    try takeBack { $0.id == 2 }
    #expect(text == "sun up\ncomet is out\nstar\nwind\nrain\nroot\nleaf\nseed\n" && hunks.count == 2)
  }

  /// The text between far edits is not read, whether it is many lines or part of one.
  @Test(arguments: ["\n", "\r\n", " "]) func farEditsMakeTheHunksThatNearOnesDo(separator: String) throws {
    let gap = { (letter: String) in (0..<1200).map { "\(letter)\($0)" }.joined(separator: separator) }
    let first = "sun\n\(gap("a"))\n moon\n\(gap("b"))\nwind \(gap("c")) tide\n\(gap("d"))\nroot\n"
    let reindented = first.replacing(" moon", with: "\t\tmoon")
    try desk.replace(with: first, cause: .opening)
    try desk.replace(
      with: reindented.replacing("sun", with: "a comet").replacing("wind", with: "x").replacing("tide", with: "y")
        .replacing("root\n", with: ""))
    #expect(hunks.count == (separator == " " ? 3 : 4))
    #expect(hunks.first == "change: a comet\n|sun\n" && hunks.last == "change: |root\n")
    try takeBack()
    #expect(text == reindented)
  }

  @Test func whitespaceAloneMakesNoHunkAndDoesNotWidenOne() throws {
    try change("moon", to: "comet")
    try change("\n", to: "\r\n")
    #expect(hunks == ["change: comet is out\r\n|moon is out\r\n"])
  }

  @Test func aBlockThatWasWrappedIsUnwrappedWhole() throws {
    let flat = "a()\n\nb()\nend\n"
    try desk.replace(with: flat, cause: .opening)
    try desk.replace(with: "if x:\n  a()\n\n  b()\nend\n")
    try takeBack()
    #expect(text == flat)
  }

  @Test func changesToOnePlaceJoinAgainstTheEarliestText() throws {
    try change("moon", to: "comet")
    try change("comet is out\nstar", to: "cloud is out\nsnow")
    #expect(hunks == ["change: cloud is out\nsnow\n|moon is out\nstar\n"])
    #expect(desk.document.review.hunks.map(\.id) == [1])
    try desk.replace(with: Self.poem)
    #expect(hunks == [])
  }

  @Test func typingInTheChangedWordsMakesAConflictOfTakingThemBack() throws {
    try change("moon is out", to: "comet is in")
    try type("s", after: "comet")
    try type(" really", after: "comets is")
    try type(" now", after: "really in")
    try takeBack()
    #expect(text == Self.poem.replacing("moon is out", with: "comets is really in now"))
    #expect(hunks == ["conflict: comets is really in now\n|moon is really out\n"])
  }

  @Test(arguments: [[("moon is out\n", "comet is out\n")], [("", "comet"), ("moon", "")]])
  func typingTheOtherTextEndsAHunk(edits: [(new: String, old: String)]) throws {
    try change("moon", to: "comet")
    for edit in edits { try type(edit.new, after: "sun up\n", erasing: edit.old) }
    #expect(text == Self.poem && hunks == [])
  }

  @Test func aHunkGoesWithItsLinesWhenTheyAreCutAndPasted() throws {
    try change("moon", to: "comet")
    try type("", after: "sun up\n", erasing: "comet is out\nstar\n")
    try type("comet is out\nstar\n", after: "rain\n")
    #expect(hunks == ["change: comet is out\n|moon is out\n"])
  }

  @Test func aConflictEndsWhenTheFileReturnsButNotOnceItIsSaved() throws {
    try type("tide", after: "sun up\n", erasing: "moon")
    try desk.write(Self.poem.replacing("moon", with: "comet"))
    #expect(hunks == ["conflict: tide|comet"])
    try desk.write(Self.poem)
    #expect(!hunks.contains { $0.contains("comet") })
    try desk.write(Self.poem.replacing("moon", with: "cloud"))
    desk.document.fileHolds(written: desk.document.snapshot)
    #expect(hunks == ["conflict: tide|cloud"])
    try takeBack()
    #expect(text == Self.poem.replacing("moon", with: "cloud"))
  }

  @Test func onlyTheTakingBackOfSavedTypingIsUndone() throws {
    try type(" and tide", after: "wind")
    try type("let leaf = grow(1)\n", after: "root\nseed\n")
    desk.document.fileHolds(written: desk.document.snapshot)
    try desk.replace(with: Self.poem.replacing("sun", with: "sky") + "let leaf = grow(2)\n")
    #expect(desk.document.review.hunks.map(\.kind) == [.change, .undone, .change])
    #expect(hunks[1] == "undone: wind\n|wind and tide\n")
  }

  @Test(arguments: 1..<8) func takingBackOnlyTheLastSavesIsUndoneToo(savesSeen: Int) throws {
    var line = "wind"
    var texts: [String] = []
    for word in ["from the far side of the hills", "and", "then", "a", "slow", "grey", "tide", "too"] {
      try type(" " + word, after: line)
      line += " " + word
      desk.document.fileHolds(written: desk.document.snapshot)
      texts.append(text)
    }
    try desk.replace(with: texts[savesSeen - 1].replacing("sun", with: "sky"))
    #expect(desk.document.review.hunks.map(\.kind) == [.change, .undone])
    try takeBack { $0.kind == .undone }
    #expect(text == texts[7].replacing("sun", with: "sky"))
  }

  @Test func conflictsAreTheLastToGo() throws {
    let lines = (0..<Review.hunkLimit + 10).map { "a\($0)\nkept\($0)\n" }.joined()
    try desk.replace(with: "x\n-\n" + lines, cause: .opening)
    _ = desk.document.report([Merge.Conflict(range: 0..<1, base: [], incoming: [121])], cause: .disk)
    try change("a", to: "b")
    #expect(hunks.count == Review.hunkLimit && hunks[0] == "conflict: x|y")
  }

  @Test func whatIsTypedWhileAReplacementIsPreparedMovesItsHunks() throws {
    let prepared = desk.document.replacement(with: ArraySlice(text.replacing("rain", with: "snow").utf8)).prepared()
    try type("sky\n", after: "")
    _ = try desk.document.commit(prepared, by: nil, cause: .replacement(label: "tool"))
    #expect(hunks == ["change: snow\n|rain\n"])
  }

  /// Tools add, remove, rewrite and move lines.
  @Test(arguments: 1...40) func takingAllBackGivesTheFirstText(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let first = random.text(pieces: 40, from: ["a", "b é", " ", "}", "\n", "\n", "\r\n"])
    try desk.replace(with: first, cause: .opening)
    for step in 0..<8 {
      var lines = text.utf8.split(separator: .lf, omittingEmptySubsequences: false).map { String(utf8: $0) }
      let line = lines.remove(at: random.below(lines.count))
      let new = random.pick([[], [line], [line + " w\(step)"], ["n\(step)", line]])
      lines.insert(contentsOf: new, at: random.below(lines.count + 1))
      try desk.replace(with: lines.joined(separator: "\n"))
    }
    try takeBack()
    #expect(text.filter { !$0.isWhitespace } == first.filter { !$0.isWhitespace } && hunks == [])
  }

  @Test(arguments: 1...60) func eachHunkSwapsExactlyWhatItShows(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let pieces = ["a", "é", "word ", " ", "\n", "\n", "\r\n", "\r"]
    for _ in 0..<30 {
      let old = desk.document.text
      let ends = (0..<2).map { _ in old.scalarStart(at: random.below(old.count + 1)) }.sorted()
      let range = ends[0]..<random.pick([ends[0], ends[1], old.scalarStart(at: min(old.count, ends[0] + 4))])
      let edit = Edit(range, random.text(pieces: random.below(5), from: pieces))
      switch random.below(6) {
      case 0, 1: try type(edit)
      case 2, 3: try desk.replace(with: old.applying(EditList([edit])).string)
      case 4: _ = desk.document.report([Merge.Conflict(range: range, base: [], incoming: edit.text)], cause: .disk)
      default:
        guard !hunks.isEmpty, case let hunk = random.pick(desk.document.review.hunks) else { continue }
        try takeBack { $0.id == hunk.id }
        let shown = old.applying(EditList([Edit(hunk.range(in: old), text: hunk.other(in: old))]))
        // What was typed since may move with its block, or make a conflict.
        let words = [desk.document.text, shown].map { $0.string.split(whereSeparator: \.isWhitespace).sorted() }
        let isConflict = desk.document.review.hunks.contains { $0.kind == .conflict && $0.source == "review" }
        #expect(words[0] == words[1] || isConflict || hunk.untyped != nil)
      }
      #expect(!hunks.joined().contains("\u{FFFD}"))
    }
    // What was typed in a change may have become a conflict.
    for _ in 0..<2 { try takeBack() }
    #expect(hunks == [])
  }
}
