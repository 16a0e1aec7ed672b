import CaretSystem
import Testing

@testable import CaretServer

@Suite struct PacerTests {
  @Test(arguments: [true, false]) func aPieceWaitsUntilTheClientsMessagesAreHandled(wasKey: Bool) {
    var (now, isBehind, isWanted, sent) = (0, true, true, [String]())
    let scheduler = Scheduler { now }
    let pacer = Pacer(scheduler: scheduler)
    pacer.isBehind = { isBehind }
    pacer.add(after: 10, while: { isWanted }, { sent.append("piece") })
    pacer.add { sent.append("answer") }
    for _ in 0..<5 {
      now += 10
      scheduler.fireDueTimers()
    }
    #expect(sent.isEmpty)
    (isBehind, isWanted) = (false, !wasKey)
    now += 10
    scheduler.fireDueTimers()
    #expect(sent == (wasKey ? ["answer"] : ["piece", "answer"]) && pacer.isEmpty)
  }
}
