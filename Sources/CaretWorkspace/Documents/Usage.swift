/// How long the texts of a workspace's documents are together.
final class Usage {
  /// A change that adds no more than this is never refused for lack of room, so that no keystroke is.
  static let longestTyping = 64 << 10

  let limit: Int
  var bytes: Int

  init(limit: Int, bytes: Int = 0) {
    self.limit = limit
    self.bytes = bytes
  }

  var room: Int { limit - bytes }
  var copy: Usage { Usage(limit: limit, bytes: bytes) }
}
