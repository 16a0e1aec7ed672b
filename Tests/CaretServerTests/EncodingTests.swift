import CaretRPC
import Testing

@Suite struct EncodingTests {
  let site: Site
  /// "да" and a line end.
  let koi8: [UInt8] = [0xC4, 0xC1, 0x0A]

  init() throws { site = try Site() }

  private func form(_ encoding: JSON, bom: JSON = false, eol: JSON = "\n", fault: JSON = .null) -> JSON {
    ["encoding": encoding, "bom": bom, "eol": eol, "fault": fault]
  }

  private func forms(of file: OpenFile) -> [JSON?] { file.client.take("caret/didChangeFile").map { $0["file"] } }

  @Test func aStrayByteLeavesTextAndFileAloneUntilItIsGone() throws {
    let file = try site.open("f", holding: "café\n")
    let broken = Array("café\nprice ".utf8) + [0xA3, 0x0A]
    try file.disk(bytes: broken)
    let fault = "\(site["f"]) is not UTF-8 text on line 2"
    #expect(file.client.take("window/showMessage").map { $0["message"]?.stringValue?.hasSuffix(fault) } == [true])
    #expect(file.client.failure("caret/save", ["uri": file.uri]) == .requestFailed(fault, reason: "notText"))
    #expect(try file.text == "café\n" && site.bytes("f") == broken)
    try file.disk("café\nprice £\n")
    #expect(try file.text == "café\nprice £\n")
    #expect(forms(of: file) == [form("UTF-8", fault: .string(fault)), form("UTF-8")])
  }

  @Test func aBufferOpensOnAFileThatDoesNotDecode() throws {
    try site.write(Array("é\n".utf8) + [0xA3], to: "f")
    let file = try site.open("f", ["text": "é!\n", "baseText": "é\n", "encoding": "utf8"])
    #expect(file.opened["file"]?["fault"] == .string("\(site["f"]) is not UTF-8 text on line 2"))
    try file.disk("é\n£\n")
    #expect(try file.text == "é!\n£\n")
  }

  @Test func theNextSaveKeepsWhatAToolMadeOfTheFile() throws {
    try site.write(koi8, to: "f")
    let file = try site.open("f", ["encoding": "koi8-r", "eol": "lf"])
    #expect(file.opened["file"] == form("koi8-r"))
    try file.type("!", after: "да")
    try file.call("save")
    #expect(try site.bytes("f") == [0xC4, 0xC1, 0x21, 0x0A])
    for text in ["да!\n", "\u{FEFF}да!\r\n"] { try file.disk(text) }
    #expect(forms(of: file) == [form("UTF-8"), form("UTF-8", bom: true, eol: "\r\n")])
    try file.type("нет\n", after: "\n")
    try file.call("save")
    #expect(try site.bytes("f") == Array("\u{FEFF}да!\r\nнет\r\n".utf8))
  }

  @Test func anotherNameReadsTheFileAnewUnlessOthersHaveItOpen() throws {
    try site.write(koi8, to: "f")
    let file = try site.open("f")
    #expect(try file.text == "ÄÁ\n")
    #expect(try file.call("open", ["encoding": "koi8-r", "version": 1])["text"] == "да\n")
    #expect(try site.open("f", ["encoding": "KOI8-U"]).opened["file"] == form("koi8-r"))
    #expect(#expect(throws: RPCError.self) { try site.open("f", ["encoding": "latin1"]) }?.data?["reason"] == "notText")
    for name: JSON in ["", "klingon", "utf-8\0"] {
      #expect(
        #expect(throws: RPCError.self) { try site.open("f", ["encoding": name]) }?.message.contains("encoding") == true)
    }
    #expect(try file.text == "да\n")
  }

  @Test func anEditorSavesInAnotherEncoding() throws {
    let file = try site.open("f", holding: "да\n", ["encoding": "utf-8"])
    try site.write(koi8, to: "f")
    file.client.notify("textDocument/didSave", ["textDocument": ["uri": file.uri], "encoding": "koi8-r"])
    #expect(try forms(of: file) == [form("koi8-r")] && file.text == "да\n")
  }

  @Test func untouchedLinesKeepTheirEnds() throws {
    let file = try site.open("f", holding: "a\r\nb\nc\r\nd\r\n", ["text": "A\nb\nc\nd\n", "eol": "lf"])
    try file.call("replace", ["text": "A\nb\nC\nd\n", "baseText": "A\nb\nc\nd\n"])
    file.client.notify(
      "textDocument/didChange",
      ["textDocument": ["uri": file.uri, "version": 1], "contentChanges": [["text": "A\nb\nC\nd\ne\n"]]])
    try file.call("save")
    #expect(try site.text("f") == "A\r\nb\nC\r\nd\r\ne\r\n")
  }
}
