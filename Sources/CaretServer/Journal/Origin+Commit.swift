import CaretStorage
import CaretWorkspace

extension JournalEntry.Origin {
  init(_ commit: Commit) {
    let kind: JournalEntry.Kind =
      switch commit.cause {
      case .typing, .command: .typing
      case .disk: .disk
      default: .replacement
      }
    self.init(
      kind, source: commit.author == .git ? "git" : commit.cause.label, author: commit.author?.name, time: commit.time)
    if commit.author != .git, let named = commit.author?.session, !named.isTransient { session = named }
  }
}
