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
    self.init(kind, source: commit.cause.label, author: commit.author?.name, time: commit.time)
  }
}
