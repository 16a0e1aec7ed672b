/// One JSON-RPC 2.0 message.
package enum Message: Sendable {
  case request(id: JSON, method: String, params: JSON?)
  case notification(method: String, params: JSON?)
  case response(id: JSON, Result<JSON, RPCError>)

  /// Why a value is no message, and the id to answer that with.
  package struct Invalid: Error {
    package var id: JSON
    package var error: RPCError
  }

  package init(_ json: JSON) throws(Invalid) {
    guard case .object = json else { throw Invalid(id: .null, error: .invalidRequest("a message must be an object")) }
    let id = json["id"]
    switch id {
    case nil, .null?, .int?, .double?, .string?, .text?: break
    default: throw Invalid(id: .null, error: .invalidRequest("id must be a number or a string"))
    }
    guard json["jsonrpc"]?.stringValue == "2.0" else {
      throw Invalid(id: id ?? .null, error: .invalidRequest("jsonrpc must be \"2.0\""))
    }
    if let method = json["method"]?.stringValue {
      let params = json["params"]
      self =
        id.map { .request(id: $0, method: method, params: params) } ?? .notification(method: method, params: params)
    } else if let id, json["method"] == nil, let outcome = Self.outcome(of: json) {
      self = .response(id: id, outcome)
    } else {
      throw Invalid(id: id ?? .null, error: .invalidRequest("method must be a string"))
    }
  }

  package var json: JSON {
    switch self {
    case .request(let id, let method, let params):
      ["jsonrpc": "2.0", "id": id, "method": .string(method), "params": params ?? [:]]
    case .notification(let method, let params): ["jsonrpc": "2.0", "method": .string(method), "params": params ?? [:]]
    case .response(let id, .success(let result)): ["jsonrpc": "2.0", "id": id, "result": result]
    case .response(let id, .failure(let error)): ["jsonrpc": "2.0", "id": id, "error": error.json]
    }
  }

  private static func outcome(of json: JSON) -> Result<JSON, RPCError>? {
    guard let error = json["error"], case .int(let code)? = error["code"] else {
      return json["result"].map { .success($0) }
    }
    return .failure(RPCError(code: code, message: error["message"]?.stringValue ?? "", data: error["data"]))
  }
}
