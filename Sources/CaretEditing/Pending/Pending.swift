import CaretText

/// Input that a view has taken and not yet acted on. Any action that does not continue it ends it.
package struct Pending: Sendable {
  enum Wait {
    /// For the command that the count is for.
    case command
    /// For the rest of a sequence.
    case key(after: [KeyStroke])
    /// For the character that `zapToCharacter` kills up to.
    case character
    case search(IncrementalSearch)
  }

  var wait: Wait
  var typed: Count?
  /// What an input method is composing for a search or a character. It is not put in the text.
  var marked: ArraySlice<UInt8> = []

  /// The keys of an unfinished sequence.
  package var keys: [KeyStroke] { if case .key(let keys) = wait { keys } else { [] } }
  package var count: Int? { typed?.value }
  package var awaitsCharacter: Bool { if case .character = wait { true } else { false } }
  package var search: IncrementalSearch? { if case .search(let search) = wait { search } else { nil } }
  /// Whether typed text, a tab and the return key go to it and not into the document.
  package var readsText: Bool { awaitsCharacter || search != nil }

  /// All of it as one line of English, for a status bar.
  package var prompt: String {
    var parts = typed.map { ["Count " + ($0.form == .sign ? "-" : "\($0.value)")] } ?? []
    switch wait {
    case .command: break
    case .key(let keys): parts += keys.map(\.description)
    case .character: parts.append("Zap to: " + String(utf8: marked))
    case .search(let search): parts.append(search.prompt + String(utf8: marked))
    }
    return parts.joined(separator: " ")
  }

  mutating func carry(through change: TextChange) {
    guard var search else { return }
    search.carry(through: change)
    wait = .search(search)
  }
}
