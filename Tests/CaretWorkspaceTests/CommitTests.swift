import CaretEditing
import CaretText
import Testing

@testable import CaretWorkspace

@Suite struct CommitTests {
  let desk = Desk("ab")

  @Test func eachCommitSaysWhoMadeItHowAndWhen() throws {
    let (ann, bob) = (desk.open("ann"), desk.open("bob"))
    try ann.type("1", at: 0)
    _ = try bob.view(named: "main").update { try $0.paste(ArraySlice("2".utf8)) }
    _ = try desk.document.commit(
      desk.document.replacement(with: ArraySlice("21ab c".utf8)).prepared(), by: nil, cause: .disk)
    try desk.replace(with: "21ab c")

    let commits = try #require(desk.document.commits(since: 0))
    #expect(commits.map(\.revision) == [1, 2, 3])
    #expect(commits.map(\.cause) == [.typing, .command, .disk])
    #expect(commits.map(\.time) == [1000, 2000, 4000])
    #expect(commits.map(\.author) == [Author(ann.client, buffer: 0), Author(bob.client, buffer: 1, view: 0), nil])
    #expect(commits.map { $0.map.map(2, sticking: .left) } == [3, 3, 2])
    #expect(commits.reversed().reduce(desk.document.text) { $0.applying($1.inverse) }.string == "ab")
    #expect(desk.document.commits(since: 4) == nil && desk.document.commits(since: -1) == nil)
  }

  @Test func eventsComeInOrderOnceEveryViewHasTheNewText() throws {
    let (ann, bob) = (desk.open("ann"), desk.open("bob"))
    let (left, right) = try (ann.view(named: "left"), bob.view(named: "right"))
    _ = left.setSelections(SelectionSet([Selection(caret: 2)], in: desk.document.text), revealing: false)
    let events = try right.update { try $0.perform(.insertText, text: ArraySlice("x".utf8)) }
    #expect(
      events.summary == [
        "edits ann command: xab", "edits bob command: xab", "selections left", "reveal left rebase",
        "selections right", "committed 1", "reveal right command",
      ])
    #expect([left, right].map(\.selections.primary.active) == [3, 1])
    #expect([left, right].allSatisfy { $0.editor.text.isIdentical(to: desk.document.text) })
  }

  @Test func aChangeThatChangesNothingIsNoCommit() throws {
    #expect(try desk.open("ann").type("ab", at: nil).isEmpty)
    #expect(desk.document.revision == 0)
  }

  @Test func theLineEndOutlastsTheLastLineBreak() throws {
    let ann = desk.open("ann")
    let early = try ann.view(named: "early")
    try desk.replace(with: "a\r\nb")
    try desk.replace(with: "a")
    #expect(desk.document.lineEnding == .crlf)
    for var editor in [early.editor, try ann.view(named: "late").editor] {
      _ = try editor.paste(ArraySlice("\n".utf8))
      #expect(editor.text.string == "\r\na")
    }
  }
}
