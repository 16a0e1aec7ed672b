import CaretText

/// Who has changed a document since it was last saved.
struct UnsavedAuthors: Sendable {
  /// For each client, its first and last revision that the file lacks.
  private(set) var revisions: [ClientID: ClosedRange<Int>] = [:]
  /// The client that answers for unsaved text which no commit accounts for, such as a first opener's.
  private(set) var heir: ClientID?
  private(set) var forgotten = ForgottenChanges()
  private var latest: ClientID?

  func areOnly(_ client: ClientID) -> Bool { revisions.keys.allSatisfy { $0 == client } && (heir ?? client) == client }

  mutating func record(_ commit: Commit) {
    guard let client = commit.author?.client, commit.cause != .disk else { return }
    revisions[client] = (revisions[client]?.lowerBound ?? commit.revision)...commit.revision
    latest = client
  }

  /// The history has let go of these commits. `last` gives the text that they led to.
  mutating func forget(_ commits: [Commit], last: () -> Rope) {
    guard !commits.isEmpty else { return }
    forgotten.fold(commits[...], unsavedFrom: revisions.mapValues(\.lowerBound), last: last)
  }

  /// The file was seen to hold that revision, or with nil, a text that the document has not had.
  mutating func fileHolds(revision saved: Int?, opener: ClientID?) {
    guard let saved else {
      if revisions.isEmpty { heir = heir ?? latest ?? opener }
      return
    }
    heir = nil
    if saved >= forgotten.revision { forgotten = ForgottenChanges() }
    revisions = revisions.compactMapValues {
      $0.upperBound > saved ? max($0.lowerBound, saved + 1)...$0.upperBound : nil
    }
  }

  mutating func remove(_ client: ClientID) {
    revisions[client] = nil
    forgotten.ofClient[client] = nil
    if revisions.isEmpty { forgotten = ForgottenChanges() }
    if heir == client { heir = nil }
  }
}
