import CaretRPC
import Testing

@testable import CaretServer

/// What an input method or the menu sends to a single-line field.
struct SingleLineFieldTests {
  private let client = TestClient()

  init() throws {
    let frame: JSON = ["x": 0, "y": 0, "width": 100, "height": 20]
    let fields = try [client.open("ab‸"), client.open("‸", uri: "untitled:b")].map { uri -> JSON in
      ["uri": uri, "frame": frame, "singleLine": true]
    }
    try client.request("caret/setForm", ["frame": frame, "scrollTop": 0, "fields": .array(fields)])
  }

  private func picture(after method: String, _ params: JSON) throws -> String {
    try client.request("caret/" + method, params.adding(["uri": "untitled:a"]))
    return try client.picture("untitled:a")
  }

  @Test func lineBreaksBecomeSpaces() throws {
    let selection: JSON = ["anchor": 3, "active": 4]
    #expect(try picture(after: "setMarkedText", ["text": "c\r\nde", "selection": selection]) == "abc ⟦d⟧e")
    #expect(try picture(after: "commitMarkedText", ["text": "x\ny"]) == "abx y‸")
    #expect(try picture(after: "commitMarkedText", ["text": "\n", "replacementRange": span(0, 1, 2)]) == "a ‸x y")
    #expect(try picture(after: "performAction", ["action": "replace", "text": "p\nq"]) == "a p q‸ y")
  }

  @Test func theReturnKeyEndsASearchAndStays() throws {
    try client.request("caret/configure", ["uri": "untitled:a", "profile": "emacs"])
    for key: JSON in ["ctrl+r", "b"] { try client.request("caret/key", ["uri": "untitled:a", "key": key]) }
    let answer = try client.request("caret/key", ["uri": "untitled:a", "key": "enter"])
    #expect(answer["form"] == nil && answer["pending"] == nil)
    #expect(try client.picture("untitled:a") == "a‸b")
  }

  @Test(arguments: ["\n", "\r\n", "\t"])
  func aCommittedReturnKeyKeepsTheMarkedTextAndLeaves(key: String) throws {
    #expect(try picture(after: "setMarkedText", ["text": "c"]) == "abc‸")
    let answer = try client.request("caret/commitMarkedText", ["uri": "untitled:a", "text": .string(key)])
    #expect(answer["form"]?["focus"]?["index"] == 1)
    #expect(answer["markedRanges"] == nil)
    #expect(try client.picture("untitled:a") == "abc‸")
  }
}
