/// A JSON-RPC error. Its message names the field or the cause.
package struct RPCError: Error, Equatable, Sendable {
  package var code: Int
  package var message: String
  package var data: JSON?

  package init(code: Int, message: String, data: JSON? = nil) {
    self.code = code
    self.message = message
    self.data = data
  }

  package static func parseError(_ cause: String) -> RPCError { RPCError(code: -32700, message: "not JSON: \(cause)") }
  package static func invalidRequest(_ message: String) -> RPCError { RPCError(code: -32600, message: message) }
  package static func invalidParams(_ message: String) -> RPCError { RPCError(code: -32602, message: message) }
  package static func internalError(_ message: String) -> RPCError { RPCError(code: -32603, message: message) }

  package static func methodNotFound(_ method: String) -> RPCError {
    RPCError(code: -32601, message: "unknown method \(quoted(method))")
  }

  package static let notInitialized = RPCError(code: -32002, message: "send initialize first")
  package static let cancelled = RPCError(code: -32800, message: "the request was cancelled")

  /// LSP's RequestFailed: the request was well formed, but could not be done.
  package static func requestFailed(_ message: String, reason: String) -> RPCError {
    RPCError(code: -32803, message: message, data: ["reason": .string(reason)])
  }

  /// A client's string as it can stand in a message: quoted, escaped and short.
  package static func quoted(_ string: String) -> String {
    let head = String(string.unicodeScalars.prefix(200))
    return JSON.string(head.utf8.count < string.utf8.count ? head + "…" : head).description
  }

  package var json: JSON {
    let error: JSON = ["code": .int(code), "message": .string(message)]
    return data.map { error.adding(["data": $0]) } ?? error
  }
}
