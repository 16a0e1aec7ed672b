import CaretRPC
import CaretScript
import Foundation
import Testing

@Suite struct ScriptTests {
  private let given = #"{"uri":"untitled:a","given":"one ⟦two⟧"}"#

  @Test func answersCarryTheirLineAndTheHandshakeIsLeftOut() throws {
    let outcome = try Sandbox().play(
      "# a comment", "", #"{"method":"caret/open","params":{"uri":"untitled:a","text":"x"}}"#, "  // another",
      #"{"jsonrpc":"2.0","id":"mine","method":"caret/replace","params":{"uri":"untitled:a","text":"x y"}}"#)
    #expect(outcome.status == 0)
    #expect(try outcome.messages.map { $0["id"] ?? $0["method"] } == [3, "caret/didChange", "mine"])
  }

  @Test(arguments: [
    (#"{"picture":"one ⟧two⟦"}"#, #"got:      "one ⟦two⟧""#),
    (#"{"picture":"one too"}"#, #"got:      "one two""#),
    (#"{"method":"caret/view","params":{"uri":"untitled:a"},"expect":{"primary":1}}"#, "result.primary differs"),
    (#"{"method":"caret/view","params":{"uri":"untitled:a"},"expectError":{}}"#, "expected an error"),
    (#"{"method":"caret/view","params":{"uri":"untitled:b"},"expectError":{"code":1}}"#, "error.code differs"),
    (#"{"method":"caret/frob"}"#, "unexpected error: unknown method"),
    (#"{"method":"textDocument/didOpen","params":{}}"#, "unexpected error"),
  ])
  func aFailedExpectationNamesItsLine(step: String, complaint: String) throws {
    let outcome = try Sandbox().play(given, "", step, #"{"method":"caret/status","id":"never"}"#)
    #expect(outcome.status == 1)
    #expect(outcome.errors.hasPrefix("caretd: standard input:3: ") && outcome.errors.contains(complaint))
    #expect(!outcome.output.contains("never"))
  }

  @Test(arguments: [
    ("{", "not JSON"), ("7", "a step is an object"), (#"{"method":"a","expcet":1}"#, "unknown key \"expcet\""),
    (#"{"method":7}"#, "method"), (#"{"picture":"a⟦b"}"#, "no other end"), (#"{"given":"⟦a‸⟧"}"#, "inside a selection"),
    (#"{"method":"initialized","expect":{}}"#, "has no result"), (#"{"picture":null}"#, "picture"),
    (#"{"given":{"$file":"gone.txt"}}"#, "gone.txt: cannot open: No such file"),
  ])
  func aBadLineStopsTheScriptBeforeItStarts(step: String, complaint: String) throws {
    let outcome = try Sandbox().play(given, step)
    #expect(outcome.status == 2 && outcome.output.isEmpty)
    #expect(outcome.errors.hasPrefix("caretd: standard input:2: ") && outcome.errors.contains(complaint))
  }

  @Test func aScriptWithNoStepsDoesNotPass() throws {
    let outcome = try Sandbox().play("# only a comment", "")
    #expect(outcome.status == 2 && outcome.errors.contains("has no steps"))
  }

  @Test func expectationsAreSubsets() {
    let actual: JSON = ["a": 1, "list": [["x": 1, "y": 2]], "text": "é"]
    #expect(Expectation.mismatch(["a": 1.0, "list": [["y": 2]], "absent": .null], actual, at: "r") == nil)
    #expect(Expectation.mismatch(["list": [["y": 3]]], actual, at: "r")?.hasPrefix("r.list[0].y differs") == true)
    for wrong: JSON in [["list": []], ["a": .null], ["absent": [:]], ["text": "e\u{301}"]] {
      #expect(Expectation.mismatch(wrong, actual, at: "r") != nil)
    }
  }

  @Test(arguments: SavedForm.allCases)
  func scriptsAndTheirFilesMayBeSavedInAnyForm(form: SavedForm) throws {
    let sandbox = try Sandbox()
    try sandbox.write(form.data("café €5"), to: "text")
    try sandbox.write(
      form.data(
        """

        # déjà vu
        {"method":"caret/open","params":{"uri":{"$uri":"text"}},"expect":{"text":{"$file":"text"}}}

        {"method":"caret/text","params":{"uri":{"$uri":"text"}},"expect":{"text":"café €5"}}
        """), to: "script")
    let outcome = try sandbox.shell("cd / && caretd run \(sandbox.folder)/script")
    #expect(outcome.errors == "")
    #expect(try outcome.messages.map { $0["id"] } == [3, 5])
  }

  @Test func picturesUseTheNegotiatedEncoding() throws {
    let outcome = try Sandbox().play(
      #"{"method":"initialize","params":{"capabilities":{"general":{"positionEncodings":["utf-8"]}}}}"#,
      #"{"uri":"untitled:a","given":"🚲‸x","picture":"🚲‸x"}"#,
      #"{"method":"caret/view","params":{"uri":"untitled:a"},"expect":{"selections":[{"active":{"character":4}}]}}"#)
    #expect(outcome.errors == "" && outcome.status == 0)
  }

  @Test func awaitWaitsForWhatComesLater() throws {
    let sandbox = try Sandbox(["f": "old\n"])
    try sandbox.write(
      Data(
        """
        {"method":"caret/open","params":{"uri":{"$uri":"f"}}}
        {"await":"caret/didChange","expect":{"source":"disk"},"picture":"new\\n"}
        """.utf8), to: "script")
    let outcome = try sandbox.shell("set -o pipefail; caretd run script | { read -r _; echo new >f; cat; }")
    #expect(outcome.errors == "" && outcome.status == 0)
  }

  @Test func otherClientsAreMarkedAndLeaveNothingBehind() throws {
    let sandbox = try Sandbox()
    let outcome = try sandbox.play(given, #"{"client":"b","method":"caret/text","params":{"uri":"untitled:a"}}"#)
    #expect(try outcome.messages.last?["client"] == "b")
    #expect(try FileManager.default.contentsOfDirectory(atPath: sandbox.folder).allSatisfy { $0.hasPrefix(".") })
  }

  @Test func showDrawsBeforeAfterAndTheReveal() throws {
    let outcome = try Sandbox().play(
      given, "# Prepend.", #"{"method":"caret/replace","params":{"uri":"untitled:a","text":"zero one two"}}"#,
      show: true)
    for part in ["\nPrepend.\n", "before  1 │ one ⟦two⟧\n", "after   1 │ zero one ⟦two⟧\n", "of 1:13, cause rebase"] {
      #expect(outcome.output.contains(part))
    }
  }

  @Test func showKeepsToTheLinesAroundSelections() throws {
    let lines = (1...40).map { $0 == 20 ? String(repeating: "ab ", count: 900) + "‸end" : "line \($0)" }
    let step: JSON = ["uri": "untitled:a", "given": .string(lines.joined(separator: "\n"))]
    let drawn = try Sandbox().play(step.description, show: true).output.split(separator: "\n").filter {
      $0.contains("│")
    }
    #expect(drawn.map { $0.drop { $0 == " " }.prefix(6) } == ["19 │ l", "20 │ …", "21 │ l"])
    #expect(drawn[1].hasSuffix("ab ‸end") && drawn[1].count < 200)
  }

  @Test func onlyATerminalGetsColourAndNoTextReachesItAsAControl() throws {
    let script = "# \u{1B}[2J\n" + #"{"uri":"untitled:\u001b[2J","given":"\u001b[2J‸\u009b\u202e\u0007"}"#
    let sandbox = try Sandbox(["script": script])
    func onTerminal(_ variables: String) throws -> String {
      try sandbox.shell("env TERM=xterm \(variables) script -qc 'caretd run --show script' /dev/null").output
    }
    let coloured = try onTerminal("NO_COLOR=")
    #expect(coloured.contains("\u{1B}[1m") && !coloured.contains("\u{1B}[2J"))
    for plain in [try onTerminal("NO_COLOR=1"), try sandbox.caretd("run", "--show", "script").output] {
      #expect(plain.contains("␛[2J‸\u{FFFD}\u{FFFD}␇") && !plain.contains("\u{1B}"))
    }
  }
}
