import CaretRPC
import Foundation
import Testing

/// The tool commands on a file that nobody has open.
@Suite struct PlainFileTests {
  @Test(arguments: SavedForm.allCases)
  func filterKeepsTheFormOfTheFile(form: SavedForm) throws {
    let sandbox = try Sandbox()
    try sandbox.write(form.data("café\n\nold €"), to: "f")
    #expect(try sandbox.caretd("text", "f").output == (form == .crlf ? "café\r\n\r\nold €" : "café\n\nold €"))
    #expect(try sandbox.caretd("filter", "f", "--", "sed", "s/old/né/").status == 0)
    #expect(try sandbox.data(of: "f") == form.data("café\n\nné €"))
  }

  @Test(arguments: [
    ("sh -c 'echo half; exit 3'", "exited with status 3"), ("sh -c 'echo half; kill -9 $$'", "killed by signal 9"),
    ("true", "printed nothing"), ("no-such-formatter", "cannot start"), ("head -c 4", "not UTF-8"),
    (#"printf 'a\0b'"#, "binary"),
  ])
  func aFailingFilterChangesNothing(command: String, complaint: String) throws {
    let sandbox = try Sandbox(["f": "café\n"])
    let outcome = try sandbox.shell("caretd filter f -- \(command)")
    #expect(outcome.status == 2 && outcome.errors.contains(complaint))
    #expect(try sandbox.text(of: "f") == "café\n")
  }

  @Test func aTextLongerThanAnyPipeGoesThrough() throws {
    let sandbox = try Sandbox(["f": (0..<60000).map { "line \($0)\n" }.joined()])
    #expect(try sandbox.caretd("filter", "f", "--", "sed", "1s/line/first/").status == 0)
    #expect(try sandbox.caretd("filter", "f", "--", "head", "-n", "2").status == 0)
    #expect(try sandbox.text(of: "f") == "first 0\nline 1\n")
  }

  @Test func aChangeOnDiskDuringAFilterIsKept() throws {
    let sandbox = try Sandbox(["f": "one\ntwo\n"])
    #expect(try sandbox.caretd("filter", "f", "--", "sh", "-c", "sed s/one/1/; echo three >>f").status == 0)
    #expect(try sandbox.text(of: "f") == "1\ntwo\nthree\n")
  }

  @Test func toolsThatWriteAtOnceLoseNothing() throws {
    let text = (1...6).map { "item\($0) waiting\n" }.joined()
    let sandbox = try Sandbox(["f": text, "base": text])
    let outcome = try sandbox.shell(
      "for n in 1 2 3 4 5 6; do sed ${n}s/waiting/done/ base | caretd replace f --base base & done; wait")
    #expect(outcome.errors == "")
    #expect(try sandbox.text(of: "f") == text.replacingOccurrences(of: "waiting", with: "done"))
  }

  @Test func aConflictKeepsTheFilesWordAndHasItsOwnStatus() throws {
    let sandbox = try Sandbox(["f": "é green\nsize 1\n", "base": "é red\nsize 1\n"])
    let outcome = try sandbox.caretd("replace", "f", "--base", "base", input: "é blue\nsize 2\n")
    #expect(outcome.status == 1)
    #expect(outcome.errors.contains("f:1:3: conflict") && outcome.errors.contains(#""red" -> "blue""#))
    #expect(try sandbox.text(of: "f") == "é green\nsize 2\n")
  }

  @Test func emptyInputMustBeMeant() throws {
    let sandbox = try Sandbox(["f": "precious"])
    #expect(try sandbox.caretd("replace", "f").status == 2)
    #expect(try sandbox.text(of: "f") == "precious")
    #expect(try sandbox.caretd("replace", "f", "--force").status == 0)
    #expect(try sandbox.text(of: "f") == "")
  }

  @Test func onlyAChangedTextIsWrittenAndLinksStay() throws {
    let sandbox = try Sandbox(["a b%.txt": "same"])
    let outcome = try sandbox.shell(
      """
      ln -s 'a b%.txt' link; chmod 751 link
      printf same | caretd replace --json link; printf other | caretd replace --json link
      test -L link && test "$(stat -Lc %a link)" = 751
      """)
    #expect(outcome.status == 0)
    #expect(try outcome.messages.map { [$0["open"], $0["saved"]] } == [[false, false], [false, true]])
    #expect(try sandbox.text(of: "a b%.txt") == "other")
  }

  @Test(arguments: ["text", "replace"], ["gone", "binary", "folder", "pipe"])
  func whatIsNoTextFileIsRefused(command: String, name: String) throws {
    let sandbox = try Sandbox(["binary": "\0\u{1}\0\0"])
    let outcome = try sandbox.shell("mkdir folder; mkfifo pipe; echo text | caretd \(command) \(name)")
    #expect(outcome.status == 2 && outcome.errors.contains(name))
    #expect(try sandbox.text(of: "binary") == "\0\u{1}\0\0")
    #expect(!FileManager.default.fileExists(atPath: "\(sandbox.folder)/gone"))
  }

  @Test func statusStartsNoDaemon() throws {
    let outcome = try Sandbox().shell("caretd status --json && test ! -e socket")
    #expect(outcome.status == 0)
    #expect(try outcome.messages == [["running": false, "documents": [], "clients": [], "closedFiles": []]])
  }

  @Test func aNameThatIsNotUTF8IsItsOwnFile() throws {
    let outcome = try Sandbox().shell(
      #"echo a >$'\xe8'; echo b >$'\xe9'; echo new | caretd replace $'\xe9' && cat $'\xe8' $'\xe9'"#)
    #expect(outcome.output == "a\nnew\n" && outcome.status == 0)
  }
}
