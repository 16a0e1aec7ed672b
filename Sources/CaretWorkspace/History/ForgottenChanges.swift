import CaretText

/// What it takes to discard unsaved changes whose commits the history has let go of.
///
///     saved ── forgotten commits ──▶ oldest kept text ── kept commits ──▶ document
///           ◀─────── these edits ───┘
struct ForgottenChanges: Sendable {
  /// Folding is done as a change is committed, so it is given up beyond this many separate edits.
  private static let editLimit = 100_000

  /// That of the oldest kept text.
  private(set) var revision = 0
  /// For each client, the edits that take its changes out of that text.
  var ofClient: [ClientID: EditList] = [:]
  private(set) var ofAll = EditList()
  private(set) var isGivenUp = false

  /// Takes in the next commits to be forgotten. `firsts` has each client's first unsaved revision, and `last` gives the
  /// text that the commits led to.
  mutating func fold(_ commits: ArraySlice<Commit>, unsavedFrom firsts: [ClientID: Int], last: () -> Rope) {
    guard let end = commits.last?.revision else { return }
    let firsts = firsts.filter { $0.value <= end }
    guard let oldest = firsts.values.min() else {
      self = ForgottenChanges()
      return
    }
    revision = end
    isGivenUp = isGivenUp || commits.reduce(ofAll.count) { $0 + $1.edits.count } > Self.editLimit
    guard !isGivenUp else { return }
    var text: Rope?
    func folded(_ earlier: EditList, _ isChosen: (Commit) -> Bool) -> EditList {
      // One client's typing alone, which is the usual case, needs no text.
      if commits.allSatisfy(isChosen) { return .composing((commits.reversed().map(\.inverse) + [earlier])[...]) }
      let known = text ?? last()
      text = known
      return commits.undoing(after: earlier, endingIn: known, takingAlong: true, isChosen)
    }
    for (client, first) in firsts {
      let edits = folded(ofClient[client] ?? EditList()) { $0.author?.client == client && $0.revision >= first }
      ofClient[client] = edits
    }
    ofAll = folded(ofAll) { $0.isByClient && $0.revision >= oldest }
  }
}
