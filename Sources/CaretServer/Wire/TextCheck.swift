import CaretRPC
import CaretSystem
import CaretText
import CaretWorkspace

/// What a client says of its own text, by which the daemon sees that the two have drifted apart.
struct TextCheck: Sendable {
  private let lines: Int?
  private let length: Int?
  private let sha256: String?

  init?(_ field: Field) throws {
    guard let check = try field.given?.object() else { return nil }
    lines = try check["lines"].given?.integer()
    length = try check["length"].given?.integer()
    sha256 = try check["sha256"].given?.string().lowercased()
  }

  func cost(for text: Rope) -> Int { sha256 == nil ? 0 : text.count }

  func verify(_ text: Rope, _ holding: Holding) throws(WorkspaceError) {
    guard lines.map({ $0 == holding.lineCount(of: text) }) != false,
      length.map({ $0 == holding.length(of: text) }) != false,
      sha256.map({ $0 == holding.form.shown(text.bytes[...]).sha256 }) != false
    else { throw .drift }
  }
}

extension Call {
  /// Goes on if these params have no `check`, or one that fits the caller's buffer.
  func checkingText(_ next: @escaping () throws -> Reply) throws -> Reply {
    guard let check = try TextCheck(params["check"]) else { return try next() }
    let buffer = try buffer()
    let (text, holding) = (try viewpoint(of: buffer).text, buffer.holding)
    return .after(cost: check.cost(for: text)) {
      (try? check.verify(text, holding)) != nil
    } then: { fits in
      guard !fits else { return try next() }
      server.publish(buffer.loseSync())
      throw WorkspaceError.drift
    }
  }
}
