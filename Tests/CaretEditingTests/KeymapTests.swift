import CaretEditing
import TestSupport
import Testing

struct KeymapTests {
  @Test(arguments: [
    ("Ctrl+Shift+F", "shift+ctrl+f"), ("command+option+ArrowLeft", "alt+cmd+left"), ("ctrl++", "ctrl++"), ("+", "+"),
    ("ctrl+ ", "ctrl+space"), ("F12", "f12"), ("alt+É", "alt+é"),
  ])
  func spelling(written: String, canonical: String) throws {
    #expect(try KeyStroke(written).description == canonical)
  }

  @Test(arguments: [
    ("", KeyStroke.Fault.unknownKey("")), ("ctrl+", .unknownKey("ctrl+")), ("ctlr+a", .unknownModifier("ctlr")),
    ("alt+lfet", .unknownKey("lfet")), ("a+b", .unknownModifier("a")), ("shift", .unknownKey("shift")),
  ])
  func faults(written: String, fault: KeyStroke.Fault) {
    #expect(throws: fault) { try KeyStroke(written) }
  }

  @Test(arguments: Profile.allCases) func theCoreKeys(profile: Profile) {
    let before = "first row\nhigh wa‸ter mark\nthird row"
    let middles = [
      "alt+backspace": "high ‸ter mark", "cmd+backspace": "‸ter mark", "ctrl+f": "high wat‸er mark",
      "ctrl+b": "high w‸ater mark", "alt+ctrl+b": "high ‸water mark", "alt+ctrl+f": "high water‸ mark",
      "ctrl+a": "‸high water mark", "ctrl+e": "high water mark‸", "shift+ctrl+b": "high w⟧a⟦ter mark",
      "shift+ctrl+f": "high wa⟦t⟧er mark", "shift+ctrl+a": "⟧high wa⟦ter mark", "shift+ctrl+e": "high wa⟦ter mark⟧",
    ]
    for (key, middle) in middles { check(key, before, becomes: "first row\n\(middle)\nthird row", profile) }
    check("ctrl+p", before, becomes: "first r‸ow\nhigh water mark\nthird row", profile)
    check("ctrl+n", before, becomes: "first row\nhigh water mark\nthird r‸ow", profile)
    check("shift+ctrl+p", before, becomes: "first r⟧ow\nhigh wa⟦ter mark\nthird row", profile)
    check("shift+ctrl+n", before, becomes: "first row\nhigh wa⟦ter mark\nthird r⟧ow", profile)
  }

  @Test func sequencesAreSpelledWithSpaces() throws {
    #expect(try KeySequence("Control+X  H").description == "ctrl+x h")
    #expect(try KeySequence("ctrl+ ").description == "ctrl+space")
    #expect(throws: KeyStroke.Fault.tooManyKeys) { try KeySequence("a b c d e f g h i") }
  }

  /// The last binding holds, and the list of bindings is exactly what pressing keys finds.
  @Test(arguments: 0..<10) func noBoundSequenceBeginsAnother(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let keys = ["ctrl+x", "ctrl+k", "h"]
    let all = keys + keys.flatMap { a in keys.flatMap { b in ["\(a) \(b)", "\(a) \(b) h"] } }
    var keymap = Keymap()
    for _ in 0..<12 {
      let (sequence, command) = (try KeySequence(random.pick(all)), Command(name: random.pick(["undo", "redo", ""])))
      keymap.bind(sequence, to: command)
      #expect(keymap.command(for: sequence, in: .emacs) == command)
      let listed = Dictionary(uniqueKeysWithValues: keymap.bindings(in: .emacs).map { ($0, $1.name) })
      for written in all {
        let isPrefix = listed.keys.contains { $0.hasPrefix(written + " ") }
        let found = try keymap.command(for: KeySequence(written), in: .emacs)?.name
        #expect(
          found == (isPrefix ? "awaitKey" : listed[written]) && !(isPrefix && listed[written] != nil), "\(written)")
      }
    }
  }

  @Test func rebindingAndUnbinding() throws {
    var keymap = Keymap()
    let (bound, unbound) = (try KeyStroke("f5"), try KeyStroke("ctrl+a"))
    keymap.bind(bound, to: Command(name: "undo"))
    keymap.bind(unbound, to: nil)
    #expect(keymap.command(for: bound, in: .emacs)?.name == "undo")
    #expect(keymap.command(for: unbound, in: .cocoa) == nil)
    let keys = keymap.bindings(in: .code).map(\.key)
    #expect(keys.contains("f5") && keys.contains("ctrl+e") && !keys.contains("ctrl+a"))
  }
}
