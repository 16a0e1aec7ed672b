import CaretClient
import CaretRPC
import CaretText

/// The Model Context Protocol in both of its eras: with `initialize` first, or with a version in every request.
package struct MCPServer {
  /// Does what an agent of that name asks, and gives the answer. What it throws is a tool error.
  package typealias Tools = (ToolCall, _ agent: String) throws -> String

  /// Newest first.
  private static let handshakeVersions = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]
  private static let versions = ["2026-07-28"] + handshakeVersions
  private static let metaPrefix = "io.modelcontextprotocol/"
  private static let cacheHints: JSON = ["ttlMs": 3_600_000, "cacheScope": "private"]
  private static let instructions = """
    A person may be editing these files while you work. These tools see their unsaved typing and merge your changes \
    with it, so prefer them to reading and writing the disk.
    """

  private let identity: JSON
  private let tools: Tools
  private var agent = "agent"

  package init(version: String, tools: @escaping Tools) {
    identity = ["name": "caretd", "version": .string(version)]
    self.tools = tools
  }

  /// Nil if the line needs no answer.
  package mutating func answer(_ line: Result<[UInt8], RPCError>) -> JSON? {
    let json: JSON
    do { json = try JSON(parsing: line.get()) } catch { return Message.response(id: .null, .failure(error)).json }
    guard case .array(let batch) = json, !batch.isEmpty else { return answer(message: json) }
    let answers = batch.compactMap { answer(message: $0) }
    return answers.isEmpty ? nil : .array(answers)
  }

  private mutating func answer(message json: JSON) -> JSON? {
    let message: Message
    do { message = try Message(json) } catch { return Message.response(id: error.id, .failure(error.error)).json }
    guard case .request(let id, let method, let params) = message else { return nil }
    do {
      return Message.response(id: id, .success(try result(of: method, Field(params)))).json
    } catch {
      return Message.response(id: id, .failure(error)).json
    }
  }

  private mutating func result(of method: String, _ params: Field) throws(RPCError) -> JSON {
    let meta = params["_meta"]
    let version = try meta[Self.metaPrefix + "protocolVersion"].given?.string()
    if let version, !Self.versions.contains(version) {
      throw RPCError(
        code: -32022, message: "unsupported protocol version",
        data: ["supported": .array(Self.versions.map(JSON.string)), "requested": .string(version)])
    }
    if version == Self.versions[0] { _ = try meta[Self.metaPrefix + "clientCapabilities"].object() }
    let client = method == "initialize" ? params["clientInfo"] : meta[Self.metaPrefix + "clientInfo"]
    if let name = try? client["name"].string(), !name.isEmpty { agent = name }

    let isNewEra = version == Self.versions[0] || method == "server/discover"
    let complete: JSON = ["resultType": "complete", "_meta": [Self.metaPrefix + "serverInfo": identity]]
    let offer: JSON = ["capabilities": ["tools": [:]], "instructions": .string(Self.instructions)]
    let result: JSON
    switch method {
    case "initialize":
      let settled = Self.handshakeVersions.first { params["protocolVersion"].value == .string($0) }
      result = offer.adding(["protocolVersion": .string(settled ?? Self.handshakeVersions[0]), "serverInfo": identity])
    case "server/discover":
      result = offer.adding(["supportedVersions": .array(Self.versions.map(JSON.string))]).adding(Self.cacheHints)
    case "ping" where !isNewEra: result = [:]
    case "tools/list":
      let list: JSON = ["tools": .array(Tool.allCases.map(\.json))]
      result = isNewEra ? list.adding(Self.cacheHints) : list
    case "tools/call": result = try call(params)
    default: throw .methodNotFound(method)
    }
    return isNewEra ? result.adding(complete) : result
  }

  /// There is no `structuredContent`: given that, some agents show the model nothing else.
  private func call(_ params: Field) throws(RPCError) -> JSON {
    let tool = try params["name"].choice(of: Tool.self)
    let answer = { (text: String, isError: Bool) -> JSON in
      ["content": [["type": "text", "text": .text(ArraySlice(text.utf8).showingCRs)]], "isError": .bool(isError)]
    }
    do {
      return answer(try tools(ToolCall(tool, params["arguments"].value), agent), false)
    } catch {
      return answer(Failure(error).message, true)
    }
  }
}
