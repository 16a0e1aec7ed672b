import CaretRPC
import Foundation
import Testing

/// The tool commands on a file that an editor has open in the shared daemon.
@Suite struct OpenFileTests {
  /// An editor in bash: `open_editor` opens `f`, `press LINE COLUMN TEXT` types, and `close_editor` closes it.
  /// Each returns once the daemon has dealt with it, and works in a child of the script too.
  private static let editor = #"""
    set -e
    caretd serve --idle-timeout 60 & daemon=$!
    trap 'kill $daemon' EXIT
    until caretd status --json | grep -q '"running":true'; do sleep 0.05; done
    mkfifo in out
    caretd connect <in >out &
    exec 7>in 8<out
    say() { echo "{\"jsonrpc\":\"2.0\",$1}" >&7; }
    ask() { say "\"id\":\"asked\",$1"; while read -r line <&8 && [[ $line != *'"asked"'* ]]; do :; done; }
    tell() { say "$1"; ask '"method":"caret/status"'; }
    open_editor() { ask "\"method\":\"caret/open\",\"params\":{$document}"; }
    close_editor() { tell "\"method\":\"textDocument/didClose\",\"params\":{\"textDocument\":{$document}}"; }
    press() {
      local at="{\"line\":$1,\"character\":$2}"
      echo >>versions
      tell "\"method\":\"textDocument/didChange\",\"params\":{\"textDocument\":{$document,\"version\":$(wc -l <versions)},\
    \"contentChanges\":[{\"range\":{\"start\":$at,\"end\":$at},\"text\":\"$3\"}]}"
    }
    export document="\"uri\":\"file://$PWD/f\""
    export -f say ask tell open_editor close_editor press
    ask '"method":"initialize","params":{"clientInfo":{"name":"ed\u001b"},"capabilities":{}}'

    """#

  private let sandbox: Sandbox

  init() throws { sandbox = try Sandbox(["f": "sum(a,b)\nend\n"]) }

  private func output(of script: String) throws -> String {
    let outcome = try sandbox.shell(Self.editor + script)
    #expect(outcome.status == 0, "\(outcome.errors)")
    return outcome.output
  }

  @Test func textAndStatusShowUnsavedTyping() throws {
    let lines = try output(of: "open_editor; press 1 3 ing; caretd text f --json; caretd status --json; caretd status")
      .split(separator: "\n")
    let (text, status) = (try JSON(parsing: Array(lines[0].utf8)), try JSON(parsing: Array(lines[1].utf8)))
    #expect(text["text"] == "sum(a,b)\nending\n" && text["revision"] == 1 && text["open"] == true)
    #expect(try Field(status)["documents"].elements().map { $0["unsaved"].value } == [true])
    #expect(try Field(status)["clients"].elements().map { $0["name"].value } == ["ed\u{1B}"])
    #expect(lines.contains { $0.hasSuffix("yes      file://\(sandbox.folder)/f") })
    #expect(lines.last?.hasSuffix("ed␛") == true)
  }

  @Test func typingDuringAFilterSurvivesAndNothingIsSaved() throws {
    let script = "open_editor; caretd filter f -- bash -c 'sed \"s/,/, /\"; press 0 7 eta'; caretd text f"
    #expect(try output(of: script) == "sum(a, beta)\nend\n")
    #expect(try sandbox.text(of: "f") == "sum(a,b)\nend\n")
  }

  @Test func aRewriteOfAStaleReadKeepsTypingAndSavesOnRequest() throws {
    _ = try output(
      of: "open_editor; caretd text f >base; press 1 3 ing; sed s/sum/add/ base | caretd replace f --base base --save")
    #expect(try sandbox.text(of: "f") == "add(a,b)\nending\n")
  }

  @Test func withNoBaseUnsavedTypingIsDroppedOnlyByForce() throws {
    let printed = try output(
      of: """
        open_editor; press 1 3 ' draft'
        sed s/sum/add/ f | caretd replace f 2>errors || echo status $?
        sed s/sum/add/ f | caretd replace f --base f; caretd text f
        caretd text f | tr a-z A-Z | caretd replace f; caretd text f
        echo new | caretd replace f --force; caretd text f
        """)
    #expect(printed == "status 2\nadd(a,b)\nend draft\nADD(A,B)\nEND DRAFT\nnew\n")
    #expect(try sandbox.text(of: "errors").contains(#"lacks unsaved typing, such as "draft""#))
  }

  @Test func anEditorThatOpensDuringAFilterKeepsItsTyping() throws {
    let script = "caretd filter f -- bash -c 'sed s/sum/add/; open_editor; press 1 3 ing'; caretd text f"
    #expect(try output(of: script) == "add(a,b)\nending\n")
    #expect(try sandbox.text(of: "f") == "sum(a,b)\nend\n")
  }

  @Test func typingThatItsEditorDiscardsDuringAFilterIsNotSaved() throws {
    _ = try output(of: "open_editor; press 1 3 ' draft'; caretd filter f -- bash -c 'sed s/sum/add/; close_editor'")
    #expect(try sandbox.text(of: "f") == "add(a,b)\nend\n")
  }

  @Test func aDocumentThatIsOpenedAgainDuringAFilterIsMergedByText() throws {
    let script = "open_editor; caretd filter f -- bash -c 'sed s/sum/add/; close_editor; open_editor; press 1 3 ing'"
    #expect(try output(of: script + "; caretd text f") == "add(a,b)\nending\n")
  }

  @Test func aFailedSaveSaysThatTheMergeStands() throws {
    try sandbox.write(SavedForm.windows1252.data("café\n"), to: "f")
    let printed = try output(of: "open_editor; echo 雪 | caretd replace f --save 2>&1 || echo status $?; caretd text f")
    #expect(printed.contains("merged, but not saved") && printed.hasSuffix("status 2\n雪\n"))
    #expect(try sandbox.data(of: "f") == SavedForm.windows1252.data("café\n"))
  }
}
