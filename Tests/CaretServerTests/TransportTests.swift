import CaretRPC
import Testing

@testable import CaretServer

@Suite struct TransportTests {
  private func answer(to text: String, from client: TestClient = TestClient()) -> JSON? {
    client.send(Array(text.utf8))
    return client.inbox.last
  }

  @Test func theLifecycleIsEnforced() throws {
    let client = TestClient(initialize: nil)
    #expect(client.failure("caret/status")?.code == -32002)
    let result = try client.request(
      "initialize", ["capabilities": ["general": ["positionEncodings": ["ebcdic", "utf-32", "utf-8"]]]])
    #expect(result["capabilities"]?["positionEncoding"] == "utf-32")
    #expect(client.failure("initialize")?.code == -32600)
    #expect(try client.request("shutdown") == .null)
    #expect(client.failure("caret/status")?.code == -32600)
    client.notify("exit", [:])
    #expect(client.connection.isFinished && client.connection.exitStatus == 0)
  }

  @Test func exitWithoutShutdownIsAFailure() {
    let client = TestClient()
    client.notify("exit", [:])
    #expect(client.connection.isFinished && client.connection.exitStatus == 1)
  }

  @Test(arguments: [
    ("{", -32700), ("", -32700), ("7", -32600), ("[]", -32600), (#"{"id":1,"method":"shutdown"}"#, -32600),
    (#"{"jsonrpc":"2.0","id":[],"method":"shutdown"}"#, -32600), (#"{"jsonrpc":"2.0","id":1,"method":"x"}"#, -32601),
    (#"{"jsonrpc":"2.0","id":1,"method":"caret/text","params":[1]}"#, -32602),
  ])
  func brokenMessagesGetTheirCode(text: String, code: Int) {
    #expect(answer(to: text)?["error"]?["code"] == .int(code))
  }

  @Test func aBatchIsAnsweredAsOne() throws {
    let open = #"{"jsonrpc":"2.0","id":1,"method":"caret/open","params":{"uri":"x:a","text":"hi"}}"#
    let answers = try Field(answer(to: #"[\#(open),{"jsonrpc":"2.0","method":"$/x"},3]"#)).elements()
    #expect(answers.map(\.value?["id"]) == [1, .null])
    #expect(answers[0]["result"]["text"].value == "hi")
    #expect(answer(to: #"[{"jsonrpc":"2.0","method":"initialized"}]"#) == nil)
    #expect(
      answer(to: "[" + Array(repeating: open, count: 1001).joined(separator: ",") + "]")?["error"]?["code"] == -32600)
  }

  @Test func aFailedNotificationIsLogged() {
    let client = TestClient()
    client.notify("textDocument/didClose", ["textDocument": ["uri": "x:none"]])
    #expect(
      client.take("window/logMessage") == [["type": 1, "message": #"textDocument/didClose: "x:none" is not open"#]])
  }
}
