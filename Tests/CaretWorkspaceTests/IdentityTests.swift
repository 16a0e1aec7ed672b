import CaretText
import Testing

@testable import CaretWorkspace

@Suite struct IdentityTests {
  let desk = Desk("ab")

  @Test func aDocumentKeepsItsIDWhenItMovesButNotToATakenPlace() {
    let other = desk.workspace.create(at: Location("x:b"), text: Rope())
    desk.workspace.move(desk.document, to: Location("x:c"))
    desk.workspace.move(desk.document, to: Location("x:b"))
    let ids = ["x:a", "x:b", "x:c"].map { desk.workspace.document(at: Location($0))?.id }
    #expect(ids == [nil, other.id, desk.document.id])
  }

  @Test func namesThatDifferOnlyInHowAnAccentIsComposedAreTwo() {
    let composed = desk.workspace.create(at: Location("x:\u{E9}"), text: Rope())
    #expect(desk.workspace.document(at: Location("x:e\u{301}")) == nil)
    #expect(desk.workspace.document(at: Location("x:\u{E9}")) === composed)
  }

  @Test func aDocumentEndsWithItsLastBufferAndItsIDIsNotUsedAgain() throws {
    let (ann, bob) = (desk.open("ann"), desk.open("bob"))
    _ = try ann.view(named: "main")
    #expect(desk.workspace.close(ann).summary == ["viewClosed main", "closed ann"])
    #expect(desk.workspace.close(bob).summary == ["closed bob", "documentClosed"])
    #expect(desk.workspace.documents.isEmpty && desk.workspace.document(at: Location("x:a")) == nil)
    #expect(desk.workspace.create(at: Location("x:a"), text: Rope()).id == DocumentID(number: 2))
  }
}
