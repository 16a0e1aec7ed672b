import CaretRPC

/// Something that a client may call. A handler reads and checks all of its params before it changes anything.
package struct Method: Sendable {
  package let name: String
  /// False for a notification.
  package let isRequest: Bool
  /// Whether it changes nothing before its last step, so that `$/cancelRequest` can end it at any point.
  var isCancellable = false
  let handler: @Sendable (Call) throws -> Reply

  static func request(_ name: String, _ handler: @escaping @Sendable (Call) throws -> JSON) -> Method {
    Method(name: name, isRequest: true) { .now(try handler($0)) }
  }

  static func cancellable(_ name: String, _ handler: @escaping @Sendable (Call) throws -> Reply) -> Method {
    Method(name: name, isRequest: true, isCancellable: true, handler: handler)
  }

  static func notification(_ name: String, _ handler: @escaping @Sendable (Call) throws -> Void) -> Method {
    Method(name: name, isRequest: false) {
      try handler($0)
      return .now(.null)
    }
  }
}
