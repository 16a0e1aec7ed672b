import CaretText

/// The revisions of one document that a client may name as a base.
struct Reader {
  /// Beyond this many separate revisions, the oldest are forgotten.
  private static let limit = 1024

  /// The last text that it read, which is kept whatever the history forgets.
  var lastRead: Snapshot?
  /// Ascending.
  private var given: [ClosedRange<Int>] = []

  mutating func give(_ revisions: ClosedRange<Int>) {
    if let last = given.last, last.upperBound + 1 >= revisions.lowerBound {
      given[given.count - 1] = min(last.lowerBound, revisions.lowerBound)...max(last.upperBound, revisions.upperBound)
    } else {
      given = given.suffix(Self.limit) + [revisions]
    }
  }

  func wasGiven(_ revision: Int) -> Bool { given.contains { $0.contains(revision) } }
}

extension Document {
  /// The revision, noting that `client` has now been told it.
  package func revision(for client: ClientID) -> Int {
    readers[client, default: Reader()].give(revision...revision)
    return revision
  }

  /// The text, which stays available to `client` as a base until it reads again.
  package func read(by client: ClientID) -> (text: Rope, revision: Int) {
    readers[client, default: Reader()].lastRead = snapshot
    return (text, revision(for: client))
  }

  /// The text of a revision that `client` was given. A buffer was given all since it joined.
  package func base(_ wanted: Int, for client: ClientID) throws(WorkspaceError) -> Snapshot {
    if let kept = readers[client]?.lastRead, kept.revision == wanted { return kept }
    let wasGiven =
      readers[client]?.wasGiven(wanted) == true || buffers.contains { $0.client.id == client && $0.joinedAt <= wanted }
    guard wasGiven, wanted <= revision, let text = history.text(revision - wanted, before: text) else {
      throw .unknownRevision(wanted)
    }
    return Snapshot(text: text, revision: wanted)
  }

  /// A base that a client gave whole. If the history has that text, what was typed since is known exactly.
  package func base(_ wanted: ArraySlice<UInt8>) -> Snapshot {
    guard let age = history.age(of: wanted, within: revision, before: text), let old = history.text(age, before: text)
    else {
      return Snapshot(text: Rope(wanted))
    }
    return Snapshot(text: old, revision: revision - age)
  }

  /// The commits after that revision, oldest first; nil if the history no longer has them all.
  package func commits(since earlier: Int) -> ArraySlice<Commit>? {
    (0...revision).contains(earlier) ? history.last(revision - earlier) : nil
  }

  /// The edits since `snapshot`, if the history still has them.
  func changes(since snapshot: Snapshot) -> [EditList]? { snapshot.revision.flatMap(commits)?.map(\.edits) }
}
