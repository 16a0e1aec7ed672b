import CaretRPC
import Testing

/// The limit on all documents together.
@Suite struct RoomTests {
  private let client = TestClient(TestDaemon(sizeLimit: 200_000))
  private let long = JSON.string(String(repeating: "123456789\n", count: 15_000))

  init() throws { try client.request("caret/open", ["uri": "untitled:long", "text": long]) }

  @Test func anOpeningIsRefusedUntilAnotherDocumentCloses() {
    let refusal = client.failure("caret/open", ["uri": "untitled:b", "text": long])
    #expect(refusal?.data == ["reason": "tooLarge"])
    #expect(refusal?.message.contains("together") == true)
    client.notify("textDocument/didClose", ["textDocument": ["uri": "untitled:long"]])
    #expect(client.failure("caret/open", ["uri": "untitled:b", "text": long]) == nil)
  }

  @Test func growthIsRefusedAndChangesNothing() throws {
    let uri = try client.open("a‸b")
    let insertion: JSON = ["uri": uri, "command": "insertText", "text": long]
    #expect(client.failure("caret/replace", ["uri": uri, "text": long])?.data == ["reason": "tooLarge"])
    #expect(client.failure("caret/command", insertion)?.data == ["reason": "tooLarge"])
    try client.request("caret/command", ["uri": uri, "command": "undo"])
    #expect(try client.picture(uri) == "a‸b")
    try client.request("caret/replace", ["uri": "untitled:long", "text": ""])
    #expect(client.failure("caret/command", insertion) == nil)
  }

  @Test func typingGoesOnAtTheLimit() throws {
    let uri = try client.open("‸")
    try client.request("caret/command", ["uri": uri, "command": "insertText", "text": "x", "count": 50_000])
    client.change(uri, span(0, 0, 0), to: "y", version: 1)
    #expect(try client.text(uri).hasPrefix("yx"))
  }
}
