import Testing

@testable import CaretServer

@Suite struct OutboxTests {
  @Test func aClientThatFallsBehindIsPausedAndThenDropped() {
    let client = TestClient()
    let message = [UInt8](repeating: 0x20, count: 16 << 20)
    for _ in 0..<5 { client.connection.send(message) }
    #expect(!client.connection.wantsInput && !client.connection.isFinished)
    for _ in 0..<6 { client.connection.send(message) }
    #expect(client.connection.isFinished)
  }
}
