import CaretText
import Testing

@testable import CaretEditing

struct EditTests {
  @Test func typing() throws {
    check("\"x", "⟦a⟧b‸", becomes: "x‸bx‸")
    check("\"x", "⟦a⟧b", becomes: "ax‸b", .emacs)
    check("enter*2", "a‸\r\nb", becomes: "a\r\n\r\n‸\r\nb")
    check("ctrl+o", "a‸b", becomes: "a‸\nb")
    check("\"1\n2", "‸\r\n", becomes: "1\r\n2‸\r\n")
    check("tab*3", "‸", becomes: "\t\t\t‸")
  }

  @Test func backspace() {
    for whole in ["👨‍👩‍👦", "🇳🇿", "7️⃣", "o\u{323}\u{302}", "и\u{306}", "\r\n", "👋🏾"] {
      check("backspace", "x\(whole)‸", becomes: "x‸")
    }
    check("backspace", "น้ำ‸", becomes: "น้‸")
    check("backspace", "बि‸", becomes: "ब‸")
    check("backspace", "بَ‸", becomes: "ب‸")
    check("backspace", "o\u{302}‸", becomes: "o‸", .emacs)
    check("backspace*2", "a‸b‸cde‸", becomes: "‸c‸")
    check("delete", "‸น้ำx", becomes: "‸x")
    check("delete", "⟦ab⟧c", becomes: "‸c")
    check("delete", "⟦ab⟧c", becomes: "ab‸", .emacs)
  }

  @Test func decomposing() {
    check("ctrl+backspace", "\u{1ED9}‸", becomes: "\u{1ECD}‸")
    check("ctrl+backspace*2", "xe\u{301}‸", becomes: "x‸")
    check("ctrl+backspace", "한‸", becomes: "하‸")
    check("ctrl+backspace", "x❤️‸", becomes: "x‸")
  }

  @Test func emacsKeepsTheSelectionWhenAnEditFails() {
    for command in ["deleteForward", "ctrl+k", "alt+u"] { check(command, "a⟦b⟧", becomes: "a⟦b⟧", .emacs) }
    check("transpose", "⟧a⟦b", becomes: "⟧a⟦b", .emacs)
    check("transpose", "a⟧\nb⟦", becomes: "⟧a\nb⟦", .emacs)
    check("alt+d", "a⟦b⟧", becomes: "ab‸", .emacs)
  }

  @Test func killing() {
    check("ctrl+k", "a‸  \nb", becomes: "a‸\nb")
    check("ctrl+k", "a‸  \nb", becomes: "a‸b", .emacs)
    check("ctrl+k*2", "a‸b\r\nc", becomes: "a‸c")
    check("cmd+backspace", "a\n‸b", becomes: "a‸b")
    check("cmd+backspace", "one two thr‸ee", becomes: "one two ‸ee", wrap: 8)
    check("alt+backspace", "one t⟦w⟧o", becomes: "one t‸o")
    check("alt+backspace", "x.y  ‸", becomes: "x.y‸", .code)
    check("alt+backspace", "x.y ‸", becomes: "x.‸", .code)
    check("alt+delete", "‸\t x", becomes: "‸x", .code)
    check("deleteSubwordBackward", "maxLen‸", becomes: "max‸")
  }

  @Test func yanking() {
    check("alt+d alt+backspace alt+d ctrl+y*2", "a ‸b c d", becomes: "a b ca b c‸ d", .emacs)
    check("alt+d right alt+d ctrl+y", "‸a b", becomes: " b‸", .emacs)
    check("ctrl+k ctrl+k alt+backspace ctrl+y", "a ‸b", becomes: "a ‸", .emacs)
    check("alt+d left alt+d ctrl+y", "a‸", becomes: "a‸", .emacs)
    check("alt+d right alt+d ctrl+y alt+y", "‸one two", becomes: " one‸", .emacs)
    check("alt+d right alt+d ctrl+y alt+y alt+y", "‸one two", becomes: " two‸", .emacs)
    check("alt+delete ctrl+e ctrl+y", "‸a-\n‸b-", becomes: "-a‸\n-b‸")
    check("alt+delete escape ctrl+y", "‸a-\n‸b-", becomes: "a\nb‸-\n-")
    check("ctrl+y yankPop", "⟦a⟧", becomes: "⟦a⟧")
  }

  @Test func aNewLineOfCodeKeepsTheIndentation() {
    check("enter", "\t a‸b\r\n  ⟦c⟧", becomes: "\t a\r\n\t ‸b\r\n  \r\n  ‸", .code)
    check("enter", " ‸  a", becomes: " \n ‸  a", .code)
    check("enter undo", "  a‸", becomes: "  a‸", .code)
    check("enter", "  a‸", becomes: "  a\n‸")
  }

  @Test func marks() {
    check("setMark alt+right selectToMark", "‸red fox", becomes: "⟦red⟧ fox")
    check("setMark alt+left deleteToMark cmd+up yank", "red fox‸", becomes: "fox‸red ")
    check("setMark cmd+right swapWithMark", "⟦red⟧ fox", becomes: "⟦red⟧ fox")
    check("setMark \"big selectToMark", "‸fox", becomes: "⟦big⟧fox")
    check("ctrl+space alt+f", "‸red fox", becomes: "⟦red⟧ fox", .emacs)
    check("ctrl+space alt+f swapWithMark", "‸red fox", becomes: "⟧red⟦ fox", .emacs)
    check("ctrl+space alt+f alt+w ctrl+e ctrl+y", "‸red fox", becomes: "red foxred‸", .emacs)
    check("ctrl+space alt+f ctrl+g alt+f ctrl+w", "‸red fox.", becomes: "‸.", .emacs)
  }

  @Test func transposing() {
    check("ctrl+t", "e\u{301}‸🇳🇿x", becomes: "🇳🇿e\u{301}‸x")
    check("ctrl+t", "ab‸\nc", becomes: "ba‸\nc")
    check("ctrl+t*3", "a‸bcde", becomes: "bcda‸e")
    check("ctrl+t", "a\n‸b", becomes: "ab\n‸")
    check("transposeWords", "red, ‸foxes ran", becomes: "foxes, red‸ ran")
    check("transposeWords", "red fox‸", becomes: "red fox‸")
  }

  @Test func changingCase() {
    check("alt+u", "g‸roß ist", becomes: "gROSS‸ ist", .emacs)
    check("alt+c*3", "‸ 'tIS 2ND ßA", becomes: " 'Tis 2nd Ssa‸", .emacs)
    check("uppercaseWord", "a fo‸x", becomes: "a ⟦FOX⟧")
    check("lowercaseWord", "⟦ΟΔΟΣ⟧ X", becomes: "⟦οδος⟧ X")
    check("capitalizeWord", "⟧don't STOP⟦", becomes: "⟧Don't Stop⟦")
    check("changeCaseOfLetter*2", "‸aBc", becomes: "Ab‸c")
  }

  @Test func lines() {
    check("moveLineDown", "a‸\r\nb", becomes: "b\r\na‸")
    check("moveLineUp*9", "a\nb\n⟦c\nd⟧", becomes: "⟦c\nd⟧\na\nb")
    check("moveLineDown", "⟦a\n⟧b\nc", becomes: "b\n⟦a\n⟧c")
    check("moveLineUp*2", "a‸\nb\nc\nd‸", becomes: "a‸\nd‸\nb\nc")
    check("copyLineDown*2", "a‸b", becomes: "ab\nab\na‸b")
    check("copyLineUp", "a‸\nb‸", becomes: "a‸\na\nb‸\nb")
    check("deleteLine", "ab‸c\ndef", becomes: "de‸f")
    check("deleteLine*2", "abc\nd‸ef\ng", becomes: "a‸bc")
    check("indent", "⟦a\n\nb\n⟧c", becomes: "⟦\ta\n\n\tb\n⟧c")
    check("indent*2", "‸", becomes: "\t\t‸")
    check("outdent", "⟦\t\ta\n  \tb\n   c⟧", becomes: "⟦\ta\nb\nc⟧")
  }

  @Test func anEditThatChangesNothingIsNoChange() throws {
    for (command, drawing) in [
      ("transpose", "a‸a"), ("moveLineDown", "a‸\na"), ("uppercaseWord", "A‸"), ("\"a", "⟦a⟧"),
    ] {
      var editor = TestEditor(drawing)
      try editor.run(command)
      #expect(editor.last?.change == nil, "\(command)")
    }
  }

  @Test(arguments: Profile.allCases) func everyCommandIsHarmlessInAnEmptyText(profile: Profile) throws {
    let inserting = ["insert", "openLine", "splitLine", "copyLine", "indent", "transposeLines", "cycleSpacing"]
    for name in Command.names where !inserting.contains(where: name.hasPrefix) {
      check("\(name)*100000", "‸", becomes: "‸", profile)
    }
  }

  @Test func tooMuchIsRefusedAndChangesNothing() throws {
    let line = String(repeating: "x", count: 2000)
    var editor = TestEditor("⟦\(line)⟧")
    try editor.run("copyToKillRing")
    for script in ["copyLineDown*100000", "yank*100000"] {
      #expect(throws: EditingError.textTooLarge) { try editor.run(script) }
    }
    editor.expect(line + "‸")
  }

  @Test func workIsBounded() {
    let context = TestEditor("‸" + String(repeating: "x", count: 1000)).context
    var draft = Draft(context, profile: .cocoa, side: .right)
    draft.tokenizer.work = Draft.workLimit - 10_000
    #expect(throws: Never.self) { try draft.move(.unit(.character, .forward), extends: false, count: 9, goals: []) }
    #expect(throws: EditingError.tooMuchWork) { try draft.transpose(count: Command.countLimit) }
  }
}
