import CaretRPC
import CaretScript
import CaretServer
import CaretStorage
import CaretSystem
import Foundation
import Testing

/// Holds protocol/ to the daemon, and plays the examples.
@Suite struct OpenRPCTests {
  private static let sessionFolder = "\(Sandbox.root)/examples/sessions/"

  private let document: ProtocolNode
  private let methods: [ProtocolNode]

  init() throws {
    document = try ProtocolNode(path: "openrpc.json")
    methods = try document.list("methods")
  }

  private static func sessions() throws -> [String] {
    try FileManager.default.contentsOfDirectory(atPath: sessionFolder).filter { $0.hasSuffix(".jsonl") }.sorted()
  }

  @Test func theDocumentListsExactlyWhatTheDaemonTakesAndSends() throws {
    let described = methods.map { "\($0.name) \($0.isDaemons ? "sent" : $0.json["result"] == nil ? "told" : "asked")" }
    let real =
      Server.methods.map { "\($0) \($1.isRequest ? "asked" : "told")" }
      + ServerMessage.allCases.map { "\($0.rawValue) sent" }
    #expect(Set(real).subtracting(described).sorted() == [])
    #expect(Set(described).subtracting(real).sorted() == [])
    #expect(Set(methods.map(\.name)).count == methods.count)
    #expect(document.json["info"]?["version"] == .string(caretdVersion))
  }

  @Test func everyMethodIsWellFormed() throws {
    for method in methods {
      let params = try method.list("params")
      let required = params.map { $0.json["required"] == true }
      #expect(required == required.sorted { $0 && !$1 }, "\(method.name): required params come first")
      #expect(Set(params.map(\.name)).count == params.count && method.json["summary"] != nil, "\(method.name)")
      for descriptor in try params + [method["result"]].compactMap({ $0 }) {
        #expect(!descriptor.name.isEmpty, "\(method.name)")
        #expect(try #require(try descriptor["schema"], "\(method.name)").unknownKeywords() == [], "\(method.name)")
      }
    }
  }

  @Test func everyMethodListsItsErrors() throws {
    for method in methods {
      let codes = try method.list("errors").map { $0.json["code"]?.description }
      #expect(method.json["errors"] != nil, "\(method.name) needs a list of errors, even if it is empty")
      #expect(Set(codes).count == codes.count, "\(method.name): OpenRPC allows each code once")
      let takesParams = try !method.isDaemons && !method.name.hasPrefix("$/") && !method.list("params").isEmpty
      #expect(codes.contains("-32602") == takesParams, "\(method.name)")
    }
  }

  @Test func theErrorsHaveExactlyTheReasonsThatTheDaemonGives() throws {
    let sources = try FileManager.default.subpathsOfDirectory(atPath: "\(Sandbox.root)/Sources/CaretServer")
      .filter { $0.hasSuffix(".swift") }.map { try Sandbox.source("Sources/CaretServer/\($0)") }.joined()
    let given = sources.components(separatedBy: "reason: \"").dropFirst().map { String($0.prefix { $0 != "\"" }) }
    let listed = try methods.flatMap { try $0.list("errors") }.flatMap { try $0["data"]?.list("reasons") ?? [] }
    #expect(Set(given).symmetricDifference(listed.compactMap(\.json.stringValue)).sorted() == [])
  }

  @Test func theManualNamesEveryCaretMethod() throws {
    let manual = try FileManager.default.contentsOfDirectory(atPath: "\(Sandbox.root)/protocol")
      .filter { $0.hasSuffix(".md") }.map { try Sandbox.source("protocol/\($0)") }.joined()
    #expect(methods.map(\.name).filter { $0.hasPrefix("caret/") && !manual.contains("`\($0)`") } == [])
  }

  @Test(arguments: try sessions())
  func anExamplePassesAndItsTrafficFitsTheSchemas(name: String) throws {
    let path = Self.sessionFolder + name
    let read = { (path: FilePath) in try TextFile(reading: path).text }
    let steps = try Script(read(FilePath(path)), name: name, folder: FilePath(Self.sessionFolder), read: read).steps
    #expect(steps.contains { $0.expectedResult != nil || $0.expectedPicture != nil })
    let (played, shown) = (try Sandbox().caretd("run", path), try Sandbox().caretd("run", "--show", path))
    #expect(played.status == 0 && played.errors.isEmpty, "\(played.errors)")
    #expect(shown.status == 0 && shown.errors.isEmpty, "\(shown.errors)")

    var (faults, asked) = ([String](), [String: String]())
    for step in steps where step.expectedError == nil {
      guard case .send(let method, let params, let id) = step.action else { continue }
      if let id { asked[id.description] = method }
      faults += try self.faults(inParams: params, of: method)
    }
    for message in try played.messages {
      if let method = message["method"]?.stringValue {
        faults += try self.faults(inParams: message["params"] ?? [:], of: method)
      } else if let result = message["result"], let method = asked[message["id"]?.description ?? ""] {
        faults += try #require(try described(method)["result"]?["schema"]).faults(of: result, at: "\(method) result")
      }
    }
    #expect(Set(faults).sorted() == [])
  }

  @Test func theCheckerFindsWhatIsWrong() throws {
    let position: JSON = ["line": 0, "character": 0]
    func faults(_ selection: JSON) throws -> Int {
      try self.faults(inParams: ["uri": "u", "selections": [selection]], of: "caret/setSelections").count
    }
    #expect(try faults(["anchor": position, "active": position]) == 0)
    #expect(try faults(["anchor": position]) == 1)
    #expect(try faults(["anchor": position, "active": ["line": -1, "character": "0"]]) == 2)
    #expect(try faults(["anchor": position, "active": position, "colour": "red"]) == 1)
    #expect(try self.faults(inParams: ["url": "u"], of: "caret/view").count == 2)
  }

  @Test func thePythonClientKeepsItsSelection() throws {
    let outcome = try Sandbox().run([
      "env", "PYTHONPATH=\(Sandbox.root)/examples/python", "python3", "-Bm", "caret_client",
    ])
    #expect(outcome.output == "'noodles' is still selected, now on line 3\n", "\(outcome.errors)")
  }

  private func described(_ name: String) throws -> ProtocolNode {
    try #require(methods.first { $0.name == name }, "\(name) is not in openrpc.json")
  }

  private func faults(inParams params: JSON, of method: String) throws -> [String] {
    let descriptors = try described(method).list("params")
    var faults = ProtocolNode(json: params, beside: document).keys.filter { !descriptors.map(\.name).contains($0) }
      .map { "\(method) \($0) is not described" }
    for descriptor in descriptors {
      let path = "\(method) \(descriptor.name)"
      if let value = params[descriptor.name] {
        faults += try #require(try descriptor["schema"]).faults(of: value, at: path)
      } else if descriptor.json["required"] == true {
        faults.append("\(path) is missing")
      }
    }
    return faults
  }
}

extension ProtocolNode {
  fileprivate var name: String { json["name"]?.stringValue ?? "" }
  fileprivate var isDaemons: Bool { json["x-sender"] == "daemon" }
}
