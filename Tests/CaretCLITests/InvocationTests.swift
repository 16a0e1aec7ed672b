import CaretCLI
import CaretRPC
import CaretServer
import Foundation
import Testing

@Suite struct InvocationTests {
  @Test func optionsStandAnywhereBeforeTheDashes() throws {
    let invocation = try Invocation(["filter", "--socket=a=b", "f.c", "--save", "--", "fmt", "--json", "--"])
    #expect(invocation.command == .filter)
    #expect(invocation.operands == ["f.c", "fmt", "--json", "--"])
    #expect(invocation[.socket] == "a=b")
    #expect(invocation.has(.save) && !invocation.has(.json))
    #expect(try Invocation(["text", "--", "--odd"]).operands == ["--odd"])
  }

  @Test(arguments: [
    (["frob"], "unknown command \"frob\""), ([""], "unknown command"), (["--frob"], "unknown option \"--frob\""),
    (["text", "--show", "f"], "unknown option \"--show\""), (["text"], "operand is missing"),
    (["text", "a", "b"], "unexpected operand \"b\""), (["--trace"], "--trace needs its FILE"),
    (["replace", "f", "--base", "--save"], "--base needs its OLD"), (["status", "--json=1"], "takes no value"),
    (["filter", "f", "cat"], "then --"), (["filter", "f", "--"], "operand is missing"),
    (["serve", "--idle-timeout", "-1"], "whole number"), (["serve", "--idle-timeout=1e99"], "whole number"),
  ])
  func misuseIsNamed(arguments: [String], complaint: String) throws {
    let outcome = try Sandbox().run([Sandbox.caretd] + arguments)
    #expect(outcome.status == 2 && outcome.output.isEmpty)
    #expect(outcome.errors.contains(complaint))
  }

  @Test func versionAndHelpGoToStandardOutput() throws {
    let sandbox = try Sandbox()
    #expect(try sandbox.caretd("--version").output == "caretd \(caretdVersion)\n")
    #expect(try sandbox.caretd("-h").output.contains("filter   FILE -- COMMAND..."))
    #expect(try sandbox.caretd("help", "replace").output == sandbox.caretd("replace", "--help").output)
  }

  @Test func theDaemonAnswersAndTracesOnStandardStreams() throws {
    let sandbox = try Sandbox()
    let request = #"{"jsonrpc":"2.0","id":"first","method":"initialize","params":{"capabilities":{}}}"#
    let outcome = try sandbox.caretd("--stdio", "--trace", "log", input: request)
    #expect(try outcome.messages.map { $0["id"] } == ["first"])
    #expect(try sandbox.text(of: "log").contains("positionEncoding"))
  }

  @Test(arguments: ["docs/caretd.1", "docs/command-line.md", ".packaging/caretd.zsh"])
  func manualsNameEveryCommandAndOption(path: String) throws {
    let text = try Sandbox.source(path).replacingOccurrences(of: "\\-", with: "-")
    for option in Option.allCases { #expect(text.contains(option.rawValue)) }
    for command in Command.allCases where command != .stdio {
      #expect(text.contains("caretd \(command.rawValue)") || text.contains("'\(command.rawValue):"))
    }
  }

  @Test(arguments: Command.allCases)
  func completionsOfferEachCommandsOptions(command: Command) throws {
    let expected = Set((command.options + [.help]).map(\.rawValue))
    let line = "caretd \(command.rawValue) --h"
    let bash = try Sandbox().shell(
      """
      source '\(Sandbox.root)/.packaging/caretd.bash'
      COMP_WORDS=(\(line.dropLast())); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _caretd; echo "${COMPREPLY[@]}"
      """)
    #expect(Set(bash.output.split(whereSeparator: \.isWhitespace).map(String.init)) == expected)

    let zsh = try Sandbox().run([
      "zsh", "-fc",
      """
      _arguments() { print -rl -- "$@" }; complete() { source '\(Sandbox.root)/.packaging/caretd.zsh' }
      words=(\(line)); CURRENT=$#words; complete
      """,
    ])
    #expect(Set(zsh.output.matches(of: /--[a-z][a-z-]+/).map { String($0.output) }) == expected)
  }
}
