import CaretKit
import CaretRPC
import CaretText
import TestSupport
import Testing

/// The daemon and `CaretKit` give the same results.
struct TwinViewTests {
  private static let pictures: [(before: String, steps: [ViewStep], after: String)] = [
    ("red‸ fox", [.key("shift+alt+right"), .type("!")], "red!‸"),
    ("a‸\nb‸", [.type("x"), .command("moveLeft", count: 2)], "‸ax\n‸bx"),
    ("‸a far-off isle", [.configure(wrap: 7), .key("down")], "a far-‸off isle"),
    ("‸a far-off isle", [.configure(profile: "emacs", wrap: 7), .command("moveDown")], "a ‸far-off isle"),
    ("‸雨です。晴れ", [.configure(wrap: 6), .key("down")], "雨で‸す。晴れ"),
    ("‸אב\n\nגד", [.key("left"), .key("left"), .key("left"), .key("left")], "אב\n\n‸גד"),
    ("‸red fox ran", [.ownRows([.init(0..<4), .init(4..<11)]), .key("down"), .key("cmd+right")], "red fox ran‸"),
    (
      "ii‸ mmm",
      [.ownRows([.init(0..<3, stops: [0: 0, 2: 8]), .init(3..<6, stops: [3: 0, 4: 9, 5: 18])]), .key("down")], "ii m‸mm"
    ),
    ("‸red fox\nran", [.down(7, clicks: 2), .lift()], "red ⟦fox⟧\nran"),
    ("‸red fox ran", [.down(5, clicks: 2), .drag(1), .lift()], "⟧red fox⟦ ran"),
    ("red ⟦fox⟧ ran", [.down(7, gesture: "endHandle"), .drag(9), .lift()], "red ⟦fox r⟧an"),
    ("r‸ed fox", [.down(5, gesture: "add"), .drag(7), .lift(cancels: true)], "r‸ed fox"),
    ("r‸ed\nfoxes", [.float("begin"), .float("update", x: 2.2, y: 0.9), .float("end")], "red\nfox‸es"),
    ("a‸", [.compose("k"), .compose("か"), .type("蚊"), .type("!"), .key("cmd+z")], "a蚊‸"),
    ("a⟦b⟧", [.compose("か"), .reject], "a⟦b⟧"),
    ("cafe‸", [.compose("é", replacing: 3..<4), .accept], "café‸"),
    ("⟦red⟧ fox", [.cut, .key("cmd+right"), .paste(" red")], " fox red‸"),
    ("‸", [.type("a"), .paste("b"), .type("c"), .key("cmd+z"), .key("cmd+z")], "a‸"),
    ("‸Fox foxes fox", [.find(.init("fox", ignoresCase: true, isWholeWord: true)), .key("cmd+g")], "Fox foxes ⟦fox⟧"),
    ("‸1/2 3/4", [.find(.init(#"(\d)/(\d)"#, isPattern: true)), .replaceMatches("$2.$1")], "2.1 ⟦3/4⟧"),
    ("‸a", [.configure(indent: 2), .bind("f5", "indent"), .key("f5")], "  ‸a"),
    ("‸abcdef", [.configure(profile: "emacs"), .key("alt+3"), .key("ctrl+f")], "abc‸def"),
    ("a‸b", [.configure(profile: "emacs"), .key("ctrl+x"), .type("h")], "⟧ab⟦"),
    ("a‸b", [.configure(profile: "emacs"), .key("ctrl+x"), .key("f9"), .type("h")], "ah‸b"),
    ("‸ox fox", [.configure(profile: "emacs"), .key("ctrl+s"), .type("ox"), .key("ctrl+s"), .key("enter")], "ox fox‸"),
    ("‸fox", [.bind("f5 u", "uppercaseWord"), .key("f5"), .key("u")], "⟦FOX⟧"),
    ("fox‸", [.type("es"), .turn, .type("red "), .turn, .key("cmd+z")], "red fox‸"),
    ("f(a,‸b)", [.mark("call", 0..<6), .rewrite("x = f(a, b)")], "x = f(a, ‸b)"),
    ("f(a,b)‸", [.turn, .rewrite("f(a, b)"), .turn, .type(";"), .command("revertReplacement")], "f(a,b);‸"),
  ]

  @Test(arguments: pictures) func bothDrawThePicture(before: String, steps: [ViewStep], after: String) throws {
    var twins = try TwinViews(before)
    for step in steps { try twins.take(step) }
    #expect(twins.drawing == after)
  }

  @Test(arguments: 0..<40) func bothAgreeAfterAnySteps(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    var twins = try TwinViews("‸" + random.text(pieces: 30))
    try twins.take(.configure(profile: seed % 2 == 0 ? "emacs" : "cocoa"))
    for _ in 0..<60 {
      let step = Self.step(for: twins.editor, &random)
      guard try twins.take(step) else { return }
    }
  }

  private static func step(for editor: Editor, _ random: inout SeededRandom) -> ViewStep {
    let text = Rope(editor.text)
    let ends = (0..<2).map { _ in text.graphemeBoundary(at: random.offset(in: text), rounding: .left) }
    let (offset, range) = (ends[0], min(ends[0], ends[1])..<max(ends[0], ends[1]))
    let piece = random.text(pieces: 1 + random.below(3))
    let line = text.lineRange(at: offset)
    let hasSelection = editor.selections.contains { $0.anchor != $0.active }
    let keys = random.pick(editor.keymap.keys.sorted())
    let key = String(random.pick(keys.split(separator: " ")))
    let command = random.pick(Editor.Command.allCases).rawValue
    return random.pick([
      .key(key), .key(key), .key(key), .command(command), .command(command, count: 2), .command("undo"), .type(piece),
      .type(piece), .select([Selection(anchor: ends[0], active: ends[1])], upstream: random.below(2) == 0),
      .down(offset, clicks: 1 + random.below(3), gesture: random.pick(TwinViews.gestures.keys.sorted())),
      .drag(offset), .lift(cancels: random.below(2) == 0),
      .float(
        random.pick(["begin", "update", "update", "end", "cancel"]), x: Double(offset % 7), y: Double(offset % 3)),
      .compose(piece, replacing: random.below(4) == 0 ? range : nil), random.pick([.accept, .reject]),
      hasSelection ? .cut : .paste(piece), .mark(random.pick(["a", "b"]), random.below(4) == 0 ? nil : range),
      .find(.init(random.pick(["a", "the", #"\w+"#, "("]), isPattern: random.below(2) == 0)),
      .replaceMatches(random.pick([piece, "$0$0", "$"]), all: random.below(2) == 0),
      .configure(profile: random.pick(["cocoa", "emacs", "code"]), wrap: random.pick([nil, 0, 3, 9])),
      .ownRows(random.pick([[], [.init(range)], [.init(line.lowerBound..<offset), .init(offset..<line.upperBound)]])),
      .bind(keys, random.pick([command, nil])), .rewrite(text.applying(random.edits(in: text)).string), .turn,
    ])
  }

  @Test(arguments: 0..<30) func bothRevealACaretAlike(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let (client, height, inset) = (TestClient(), Double(60 + random.below(300)), Double(random.below(40)))
    let (above, below) = (random.below(4), random.below(4))
    let uri = try client.open(String(repeating: "row\n", count: 49))
    func ask(_ method: String, _ params: JSON) throws -> JSON {
      try client.request("caret/\(method)", params.adding(["uri": uri]))
    }
    func rect(y: Double) -> JSON { ["x": 0, "y": .double(y), "width": 300, "height": .double(height - y)] }
    _ = try ask("configure", ["padding": ["linesAbove": .int(above), "linesBelow": .int(below)]])
    _ = try ask(
      "setViewport", ["frame": rect(y: 0), "lineHeight": 20, "scrollTop": 0, "contentInset": ["top": .double(inset)]])
    var area = try ScrollArea(frame: Frame(x: 0, y: 0, width: 300, height: height), contentHeight: 1000)
    try area.setTopInset(inset)
    for step in 0..<12 {
      if step % 3 == 2 {
        let top = random.pick([nil, height - 15, height / 2 + inset / 2])
        _ = try ask("setObstruction", ["frame": top.map(rect) ?? .null])
        try area.setKeyboard(top.map { Frame(x: 0, y: $0, width: 300, height: height - $0) })
      } else {
        let line = random.pick([0, 49, random.below(50), random.below(50)])
        _ = try ask("setSelections", ["selections": [["anchor": at(line, 0), "active": at(line, 0)]]])
        try area.reveal(
          caret: Frame(x: 0, y: Double(20 * line), width: 0, height: 20), linesAbove: above, linesBelow: below)
      }
      #expect(try Field(ask("geometry", [:]))["scrollTop"].number(in: -100...2000) == area.scrollTop, "step \(step)")
    }
  }
}
