import CaretRPC
import Foundation
import Testing

@Suite struct RebaseCommandTests {
  private let old = "café(a,b)\nend"
  private let new = "\n\ncafé(\n  a,\n  b\n)\nend"

  @Test(arguments: SavedForm.allCases)
  func positionsFollowTheirText(form: SavedForm) throws {
    let sandbox = try Sandbox(["new": new])
    try sandbox.write(form.data(old), to: "old")
    #expect(
      try sandbox.caretd("rebase", "old", "new", "1:8", "2:2", "1:5").output == "1:8 -> 5:3\n2:2 -> 7:2\n1:5 -> 3:5\n")
    #expect(try sandbox.caretd("rebase", "new", "old", "5:3").output == "5:3 -> 1:8\n")
  }

  @Test func columnsCountGraphemesAndPipesWillDo() throws {
    let outcome = try Sandbox().shell("printf '👩‍👧 word' | caretd rebase --json - <(printf '\\t🇯🇵 👩‍👧 word') 1:4")
    #expect(
      try outcome.messages == [["positions": [["old": ["line": 1, "column": 4], "new": ["line": 1, "column": 7]]]]])
  }

  @Test(arguments: [
    ("old new 0:1", "is no position"), ("old new 1", "is no position"),
    ("old new 1:99999999999999999999", "is no position"),
    ("old new 3:1", "old: no line 3: the last is 2"), ("old new 2:5", "line 2 ends at 2:4"),
    ("old gone 1:1", "gone: cannot open: No such file"), (". new 1:1", "Is a directory"), ("- - 1:1", "only one"),
  ])
  func badInputIsNamed(arguments: String, complaint: String) throws {
    let outcome = try Sandbox(["old": old, "new": new]).shell("caretd rebase \(arguments)")
    #expect(outcome.status == 2 && outcome.output.isEmpty)
    #expect(outcome.errors.contains(complaint))
  }
}
