import CaretClient
import CaretRPC
import CaretServer
import CaretStorage
import CaretSystem
import CaretText

/// A session in JSON Lines. All of it is checked before any of it is played.
package struct Script {
  package struct Step {
    package enum Action {
      /// A run of comment lines, without their signs.
      case comment([String])
      case send(method: String, params: JSON, id: JSON?)
      /// Makes the view show this.
      case given(SelectionPicture)
      case awaiting(method: String)
      /// Does nothing but check the step's picture.
      case look
    }

    /// From 1.
    package var line: Int
    package var action: Action
    /// Empty for the script's main connection.
    package var client = ""
    /// The document and view that the step names, in its params or by itself.
    package var uri: String?
    package var view: String?
    package var expectedResult: JSON?
    package var expectedError: JSON?
    package var expectedPicture: SelectionPicture?
  }

  /// A script that names more clients is refused.
  private static let clientLimit = 64

  package private(set) var steps: [Step] = []
  /// In order of first use.
  package private(set) var clients: [String] = []

  /// - Parameters:
  ///   - name: what errors call the script.
  ///   - folder: where relative paths start.
  ///   - read: gives the text of a file that a step names.
  package init(_ text: ArraySlice<UInt8>, name: String, folder: FilePath, read: (FilePath) throws -> ArraySlice<UInt8>)
    throws(Failure)
  {
    let lines = LineEnding.lf.applied(to: text).split(separator: .lf, omittingEmptySubsequences: false)
    for (number, line) in zip(1..., lines) {
      let content = line.drop(while: \.isWhitespace)
      guard !content.isEmpty else { continue }
      if let sign = ["#", "//"].first(where: { content.starts(with: $0.utf8) }) {
        addComment(String(utf8: content.dropFirst(sign.count).drop(while: \.isWhitespace)), at: number)
        continue
      }
      try Failure.naming("\(name):\(number)") {
        let json = try Self.expand(JSON(parsing: Array(content)), in: folder, read)
        if case .array(let batch) = json {
          for message in batch { try add(Step(Field(message), line: number)) }
        } else {
          try add(Step(Field(json), line: number))
        }
      }
    }
  }

  private mutating func add(_ step: Step) throws(Failure) {
    if !clients.contains(step.client) { clients.append(step.client) }
    guard clients.count <= Self.clientLimit else { throw Failure("a script has at most \(Self.clientLimit) clients") }
    steps.append(step)
  }

  private mutating func addComment(_ text: String, at line: Int) {
    var run: [String] = []
    if let last = steps.last, case .comment(let before) = last.action, last.line == line - 1 {
      run = before
      steps.removeLast()
    }
    steps.append(Step(line: line, action: .comment(run + [text])))
  }

  /// Puts a file's text for each `{"$file": PATH}`, and its URI for each `{"$uri": PATH}`.
  private static func expand(_ json: JSON, in folder: FilePath, _ read: (FilePath) throws -> ArraySlice<UInt8>) throws
    -> JSON
  {
    switch json {
    case .array(let elements): return .array(try elements.map { try expand($0, in: folder, read) })
    case .object(let members) where members.count == 1 && ["$file", "$uri"].contains(members[0].key):
      let field = Field(json)[members[0].key]
      let path = try field.string(atMost: 4096)
      guard !path.utf8.contains(0) else { throw field.error("must not hold a NUL") }
      let whole = folder.appending(FilePath(path))
      return members[0].key == "$file" ? .text(try read(whole)) : .string(FileURI.uri(forPath: whole))
    case .object(let members): return .object(try members.map { ($0.key, try expand($0.value, in: folder, read)) })
    default: return json
    }
  }
}

extension Script.Step {
  /// The key that makes each kind of step, and the other keys that it takes besides `client` and `picture`.
  private static let kinds: KeyValuePairs<String, [String]> = [
    "method": ["jsonrpc", "id", "params", "expect", "expectError"],
    "given": ["uri", "view"],
    "await": ["expect"],
    "picture": ["uri", "view"],
  ]

  fileprivate init(_ field: Field, line: Int) throws {
    guard case .object(let members)? = field.value, let kind = Self.kinds.first(where: { field[$0.key].isPresent })
    else { throw Failure("a step is an object with one of: \(Self.kinds.map(\.key).joined(separator: ", "))") }
    let keys = [kind.key] + kind.value + ["client", "picture"].filter { $0 != kind.key }
    if let stray = members.first(where: { !keys.contains($0.key) }) {
      throw Failure(
        "unknown key \(RPCError.quoted(stray.key)); this kind of step takes \(keys.joined(separator: ", "))")
    }
    self.init(line: line, action: .look)
    client = try field["client"].given?.string() ?? ""
    uri = try field["uri"].given?.string(atMost: .max)
    view = try field["view"].given?.string()
    expectedResult = field["expect"].value
    expectedError = field["expectError"].value
    expectedPicture = try field["picture"].given.map(SelectionPicture.init)
    guard expectedResult == nil || expectedError == nil else {
      throw Failure("expect and expectError exclude each other")
    }

    switch kind.key {
    case "method": try readMessage(field)
    case "given": action = .given(try SelectionPicture(field["given"]))
    case "await": action = .awaiting(method: try field["await"].string())
    default: expectedPicture = try SelectionPicture(field["picture"])
    }
  }

  /// A step with no id is a request unless its method is a notification. Its id is then its line.
  private mutating func readMessage(_ field: Field) throws {
    let method = try field["method"].string()
    let params = field["params"].given?.value ?? [:]
    let isRequest = Server.methods[method]?.isRequest ?? !method.hasPrefix("$/")
    let id = field["id"].value ?? (isRequest ? .int(line) : nil)
    guard id != nil || expectedResult == nil else { throw Failure("\(method) is a notification: it has no result") }
    action = .send(method: method, params: params, id: id)
    uri = (params["uri"] ?? params["textDocument"]?["uri"])?.stringValue
    view = params["view"]?.stringValue
  }
}
