import CaretText
import Testing

@testable import CaretWorkspace

@Suite struct SyncStateTests {
  let desk = Desk("ab")

  @Test func transitions() {
    let offer = Offer(number: 1, target: Rope("a"), changeCount: 1)
    let report = Offer.Report(text: Rope("b"), version: 2)
    let paths: [([SyncState.Input], SyncState)] = [
      ([.offerMade(offer), .reportHeld(report)], .offering(offer.holding(report))),
      ([.offerMade(offer), .offerEnded], .inStep),
      ([.changeFailed, .offerMade(offer)], .outOfSync(nil)),
      ([.changeFailed, .wholeTextCame], .inStep),
      ([.offerMade(offer), .changeFailed, .offerEnded], .outOfSync(nil)),
      ([.offerMade(offer), .changeFailed, .changeFailed, .wholeTextCame], .offering(offer)),
      ([.changeFailed, .reopeningBegan, .wholeTextCame, .reopeningFailed], .outOfSync(nil)),
      ([.offerMade(offer), .reopeningBegan, .opened], .inStep),
    ]
    for (inputs, expected) in paths { #expect(inputs.reduce(SyncState.inStep) { $0.after($1) } == expected) }
  }

  @Test func aKeyThatCrossedAChangeBringsThatChangeAgain() throws {
    let ann = desk.open("ann")
    _ = try ann.view(named: "main")
    try desk.replace(with: "top\nab")
    #expect(
      try ann.type("c", at: 2, applied: 0).summary == [
        "committed 2", "edits ann tool: top\nabc", "selections main", "reveal main rebase",
      ])
  }

  @Test func afterAFailedChangeOnlyAWholeTextIsTaken() throws {
    let ann = desk.open("ann")
    #expect(ann.loseSync().summary == ["outOfSync ann"])
    #expect(throws: WorkspaceError.outOfSync(uri: "x:a")) { try ann.type("c", at: 0) }
    try ann.type("xy", at: nil)
    try ann.type("z", at: 2)
    #expect(desk.document.text.string == "xyz")
  }

  @Test func oneOfferIsOpenAtATime() throws {
    let plain = desk.open("plain", takesOffers: true)
    #expect(try desk.replace(with: "ab 1").summary == ["offer 1 plain: ab 1", "committed 1"])
    #expect(try desk.replace(with: "ab 1 2").summary == ["committed 2"])
    #expect(try plain.type(" 1", at: 2).summary == ["offer 2 plain: ab 1 2", "reported plain"])
  }

  @Test func settlingAnOfferDoesNotMendAFailedChange() throws {
    let plain = desk.open("plain", takesOffers: true)
    try desk.replace(with: "ab cd ef")
    try plain.type("x", at: 0)
    _ = plain.loseSync()
    #expect(try plain.settleOffer().summary == ["committed 2", "reported plain"])
    #expect(desk.document.text.string == "xab cd ef" && plain.state == .outOfSync(nil))
  }

  @Test func onlyTheDiskItselfIsLeftForAClientToReload() throws {
    _ = desk.open("plain", takesOffers: true)
    #expect(try desk.replace(with: "ab 1", cause: .disk).summary == ["committed 1"])
    let labelled = try desk.replace(with: "ab 1 2", cause: .replacement(label: "disk"))
    #expect(labelled.summary == ["offer 1 plain: ab 1 2", "committed 2"])
  }

  @Test func aReopeningThatFailsSendsWhatTheClientMissed() throws {
    let ann = desk.open("ann")
    ann.beginReopening()
    #expect(try desk.replace(with: "ab 1", cause: .disk).summary == ["committed 1"])
    #expect(ann.abandonReopening().summary == ["edits ann disk: ab 1"])
    try ann.type("2", at: 4, applied: 1)
    #expect(desk.document.text.string == "ab 12")
  }
}
