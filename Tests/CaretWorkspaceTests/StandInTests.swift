import CaretText
import Testing

@testable import CaretWorkspace

@Suite struct StandInTests {
  private let desk = Desk("one\n")

  @Test func theDocumentChangesOnlyAtTheHandOver() throws {
    let (ann, bob) = (desk.open("ann"), desk.open("bob"))
    let standIn = StandIn(for: ann)
    let events = try #require(standIn.work { (copy: Buffer) in try? copy.type("x", at: 0) } ?? nil)
    #expect(desk.document.text.string == "one\n")
    #expect(standIn.handOver(to: desk.document))
    #expect(events.summary == ["edits bob editor: xone\n", "committed 1"])
    #expect(events.contains { if case .edits(let buffer, _, _) = $0 { buffer === bob } else { false } })
    #expect(desk.document.text.string == "xone\n" && ann.version == 1)
  }

  @Test(arguments: 0..<5) func aChangeMeanwhileIsNeverOverwritten(kind: Int) throws {
    let buffer = desk.open("ann")
    let view = try buffer.view(named: "main")
    let standIn = StandIn(for: desk.document)
    switch kind {
    case 0: try buffer.type("x", at: 0)
    case 1: desk.document.fileHolds(Rope("other"))
    case 2: _ = desk.open("bob")
    case 3: _ = buffer.close(view)
    default: view.editor.profile = .emacs
    }
    #expect(!standIn.handOver(to: desk.document))
  }
}
