import CaretRPC
import CaretSystem

/// A log of all traffic, one JSON object a line: `connection`, `direction` (`in` or `out`) and `message`.
/// It holds the users' text, so only its owner may read a new one.
final class Trace {
  private var file: Descriptor?

  init(path: FilePath) throws(SystemError) {
    file = try Descriptor(opening: path, for: .appending(permissions: 0o600), orFailTo: "write the trace \(path)")
  }

  func record(_ message: [UInt8], direction: String, connection: Int) {
    do {
      try file?.writeAll(
        "{\"connection\":\(connection),\"direction\":\"\(direction)\",\"message\":".utf8 + message + "}\n".utf8)
    } catch {
      log("tracing stopped: \(error)")
      file?.close()
      file = nil
    }
  }
}
