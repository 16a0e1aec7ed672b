import CaretRPC

/// Messages that were read ahead of their turn, in search of a `$/cancelRequest` for the one in hand.
struct Inbox {
  /// No more are read ahead once either is reached.
  private static let mostMessages = 1024
  private static let mostBytes = 1 << 20
  /// A longer message is not looked into.
  private static let longestCancellation = 512

  private var messages: ArraySlice<(frame: Result<[UInt8], RPCError>, cancels: JSON?)> = []
  private var bytes = 0

  var isEmpty: Bool { messages.isEmpty }
  var hasRoom: Bool { messages.count < Self.mostMessages && bytes < Self.mostBytes }

  func cancels(_ id: JSON) -> Bool { messages.contains { $0.cancels.map { $0 == id } ?? false } }

  mutating func append(_ frame: Result<[UInt8], RPCError>) {
    let body = (try? frame.get()) ?? []
    let json = body.count <= Self.longestCancellation ? try? JSON(parsing: body) : nil
    messages.append((frame, json?["method"]?.stringValue == "$/cancelRequest" ? json?["params"]?["id"] : nil))
    bytes += body.count
  }

  mutating func next() -> Result<[UInt8], RPCError>? {
    guard let frame = messages.popFirst()?.frame else { return nil }
    bytes -= (try? frame.get().count) ?? 0
    // A slice would keep what it has dropped.
    if messages.isEmpty { messages = [] }
    return frame
  }
}
