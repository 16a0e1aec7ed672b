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
    let handed = try #require(standIn.handOver(to: desk.document, events: events))
    #expect(handed.summary == ["edits bob editor: xone\n", "committed 1"])
    #expect(handed.contains { if case .edits(let buffer, _, _, _) = $0 { buffer === bob } else { false } })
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
    #expect(standIn.handOver(to: desk.document, events: []) == nil)
  }

  /// A property that `assume` leaves out would silently lose what long work does to it, and short work would hide that.
  @Test func aCopyHasEveryPropertyOfItsOriginal() throws {
    let buffer = desk.open("ann")
    let view = try buffer.view(named: "main")
    let names = { (part: Any) in Mirror(reflecting: part).children.compactMap(\.label).joined(separator: " ") }
    let advice: Comment = "add the new property to `assume` or `init(copying:)`, and then here"
    #expect(
      names(desk.document) == """
        id location text revision buffers review lastSaved history unsavedAuthors departures endings savedThrough \
        readers savedAt filePast bufferCount viewCount formerLineEnding clock usage changeCount
        """, advice)
    #expect(
      names(buffer) == "uri client document serial lineEnding views state backlog offerCount recentConflicts joinedAt",
      advice)
    #expect(names(view) == "name serial buffer editor chosenTint unconfirmed", advice)
  }
}
