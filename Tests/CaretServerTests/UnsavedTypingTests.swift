import CaretWorkspace
import TestSupport
import Testing

/// Typing belongs to the text on disk that it was typed on.
@Suite struct UnsavedTypingTests {
  let site: Site
  let short = "def a():\n    return 1\n"
  let long = "def a():\n    return 1\n\ndef b():\n    y = 2\n    return y\n"

  init() throws { site = try Site() }

  @Test func aDeletedLineStaysDeletedThroughAFileThatLacksIt() throws {
    let file = try site.open("f", holding: "one\ntwo\nsix\n")
    try file.type("", after: "one\n", erasing: "two\n")
    for text in ["zero\none\nsix\n", "one\ntwo\nsix\n"] { try file.disk(text) }
    #expect(try file.text == "one\nsix\n")
  }

  @Test func whatWasTypedWhileAwayComesAlong() throws {
    let file = try site.open("f", holding: "a()\nb()\nc()\n")
    try file.type("1", after: "b(")
    try file.disk("a()\n<<<<<<< HEAD\nx()\n=======\nb()\n>>>>>>> mine\nc()\n")
    try file.type("2", after: "c(")
    try file.type("new()\n", after: ">>>>>>> mine\n")
    for text in ["nothing\nalike\n", "a()\nb()\nc()\n"] { try file.disk(text) }
    #expect(try file.text == "a()\nb(1)\nnew()\nc(2)\n")
  }

  @Test func textKeptAroundAConflictIsNotDoubledByALaterFile() throws {
    let file = try site.open("f", holding: long)
    try file.type("0", after: "y = 2")
    for text in [short, "import os\n" + long.replacing("return y", with: "return -y")] { try file.disk(text) }
    #expect(try file.text == "import os\n" + long.replacing("2\n    return y", with: "20\n    return -y"))
  }

  @Test func discardedTypingDoesNotReturn() throws {
    let file = try site.open("f", holding: long)
    try file.type("0", after: "y = 2")
    try file.disk(short)
    try file.call("replace", ["text": .string(short)])
    try file.disk(long)
    #expect(try file.text == long)
  }

  @Test(arguments: [0, 1, 2]) func aStaleWriteSparesTypingThatIsUnderWay(savesSeen: Int) throws {
    let file = try site.open("f", holding: "a = 1\nb = 2\n")
    var reads = [try file.text]
    for (new, anchor) in [("c = comp\n", "b = 2\n"), ("ute", "comp")] {
      try file.type(new, after: anchor)
      try file.disk(file.text)
      reads.append(try file.text)
      site.daemon.wait(milliseconds: Ledger.typingPause - 1000)
    }
    try file.disk(reads[savesSeen].replacing("a = 1", with: "a = 9"))
    try file.type("()", after: "compute")
    #expect(try file.text == "a = 9\nb = 2\nc = compute()\n")
  }

  @Test(arguments: 0..<15) func aWriterMayHaveReadAnyOfManyAutosaves(keysSeen: Int) throws {
    let file = try site.open("f", holding: "z = 1\ndef f():\n    pass\n")
    var reads = [try file.text]
    var typed = "def f():"
    for key in "\n    total = f(x)" {
      try file.type(String(key), after: typed)
      typed.append(key)
      try file.disk(file.text)
      reads.append(try file.text)
    }
    try file.type("!", after: typed)
    typed += "!"
    try file.disk(reads[keysSeen].replacing("z = 1", with: "z = 2"))
    #expect(try file.text == "z = 2\n\(typed)\n    pass\n" && file.client.take("caret/didConflict").isEmpty)
  }

  /// K is a key and an autosave, R a tool's reading, and W its writing. The file holds more texts than are remembered.
  @Test(arguments: ["KRKW", "RKKW", "KKRKKW", "KRWKRKW"]) func typingSurvivesAnyNumberOfStaleWrites(round: String)
    throws
  {
    var slots = (0..<90).map { "slot\($0) = None\n" }
    var typed = "top = z"
    let file = try site.open("f", holding: typed + "\n\n" + slots.joined())
    var (onDisk, read) = (try file.text, "")
    var writes = 0
    for step in String(repeating: round, count: 45) {
      switch step {
      case "K":
        try file.type("\(typed.count % 7)", after: typed)
        typed += "\(typed.count % 7)"
        onDisk = try file.text
        try file.disk(onDisk)
      case "R": read = onDisk
      default:
        onDisk = read.replacing(slots[writes], with: "done\(writes) = 1\n")
        try file.disk(onDisk)
        slots[writes] = "done\(writes) = 1\n"
        writes += 1
      }
    }
    #expect(try file.text == typed + "\n\n" + slots.joined())
  }

  @Test func aFormatterThatReadTheAutosaveIsMergedFromIt() throws {
    let file = try site.open("f", holding: "a = 1\n")
    try file.type("total=sum( 'x' )\n", after: "\n")
    try file.call("save")
    try file.disk("a = 1\ntotal = sum(\"x\")\n")
    #expect(try file.text == "a = 1\ntotal = sum(\"x\")\n")
  }

  @Test(arguments: ["a = 1\n", "a = 9\n"]) func savedTypingYieldsAfterAPause(written: String) throws {
    let file = try site.open("f", holding: "a = 1\n")
    try file.type("c = comp\n", after: "\n")
    try file.call("save")
    site.daemon.wait(milliseconds: Ledger.typingPause)
    try file.disk(written)
    #expect(try file.text == written)
  }

  /// Any typing, and any chain of files that ends where it began.
  @Test(arguments: 0..<40) func aRoundTripIsExact(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let pieces = ["a", "the", "f(x)", " = ", " ", "{", "}", "\n", "\n", "\n  ", "é", "<<<<<<<\n"]
    let home = "top\n" + random.text(pieces: 40, from: pieces)
    let file = try site.open("f", holding: home)
    let vary = { (text: String, random: inout SeededRandom) in
      let others = random.below(4) == 0 ? 1 : 12
      return String(
        text.flatMap { random.below(others) == 0 ? random.text(pieces: random.below(3), from: pieces) : "\($0)" })
    }
    for _ in 0..<3 {
      try file.call("replace", ["text": .string("typed " + vary(file.text, &random))])
      let before = try file.text
      var away = home
      for step in 0...random.below(seed == 0 ? 1 : 6) + (seed == 0 ? 70 : 0) {
        away = vary(random.below(2) == 0 ? home : away, &random) + "\(step)\n"
        try file.disk(away)
      }
      try file.disk(home)
      #expect(try file.text == before)
    }
  }
}
