import CaretWorkspace

/// The announced writes of one file: the latest of each agent.
struct AnnouncedWrites {
  /// Beyond this many, the oldest is forgotten.
  private static let limit = 8

  private var writes: [(write: AnnouncedWrite, landing: AnnouncedWrite.Landing?)] = []

  /// Those that have yet to be seen in the file, oldest first.
  var pending: [AnnouncedWrite] { writes.filter { $0.landing == nil }.map(\.write) }

  mutating func add(_ write: AnnouncedWrite) {
    writes = writes.filter { $0.write.author.session != write.author.session }.suffix(Self.limit - 1) + [(write, nil)]
  }

  mutating func note(_ landing: AnnouncedWrite.Landing?) {
    if let index = writes.firstIndex(where: { $0.write.author == landing?.author }) { writes[index].landing = landing }
  }

  /// Ends an agent's write, and says what came of it.
  mutating func remove(of session: Session) -> AnnouncedWrite.Landing? {
    writes.firstIndex { $0.write.author.session == session }.flatMap { writes.remove(at: $0).landing }
  }
}
