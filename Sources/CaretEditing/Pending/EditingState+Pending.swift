import CaretText

/// Every key and command comes through here, where what is pending may take it.
extension EditingState {
  /// The command that `key` runs now. While something is pending, a key that types text is that text.
  func command(for key: KeyStroke) -> Command? {
    let pending = sequel.pending
    let bound = keymap.command(for: KeySequence(key, after: pending?.keys ?? []), in: profile)
    guard let pending, pending.keys.isEmpty, let text = key.text, pending.readsText || (bound == nil && key.isPrinting)
    else { return bound }
    return Command(name: Command.insertText.name, action: .type(text))
  }

  /// Runs `command` on every selection. `text` is for a command that `takesText`. `count` is from 1 to
  /// `Command.countLimit`; one that was typed takes its place.
  mutating func perform(
    _ command: Command, text: ArraySlice<UInt8> = [], count: Int = 1, in context: EditingContext
  ) throws(EditingError) -> Outcome {
    var (action, text, typed) = (command.action, text, sequel.pending?.typed)
    if case .type(let string) = action { (action, text) = (.insertText, ArraySlice(string.utf8)) }
    switch sequel.pending?.wait {
    case nil: break
    case .command:
      guard action == .insertText else { break }
      while let key = text.first.flatMap({ typed?.key(typing: $0) }) {
        typed = Count.after(key, typed)
        text = text.dropFirst()
      }
      if text.isEmpty { return hold(typed.map { Pending(wait: .command, typed: $0) }, in: context) }
    case .key(let keys):
      guard action == .insertText, let key = KeyStroke(typing: text) else { break }
      guard let bound = keymap.command(for: KeySequence(key, after: keys), in: profile) else {
        return hold(nil, in: context)
      }
      action = bound.action
    case .character:
      if action == .cancel { return hold(nil, in: context) }
      if let target = action.insertion(of: text), !target.isEmpty {
        var draft = draft(context)
        let next = keepingRegion(try zap(to: target, count: typed?.value ?? 1, in: &draft), in: &draft)
        return conclude(draft, leaving: next)
      }
      typed = nil
    case .search(let search):
      if let outcome = try continueSearch(search, with: action, text: text, in: context) { return outcome }
    }

    switch action {
    case .awaitKey(let keys): return hold(Pending(wait: .key(after: keys), typed: typed), in: context)
    case .count(let key): return hold(Count.after(key, typed).map { Pending(wait: .command, typed: $0) }, in: context)
    case .zapToCharacter:
      return hold(Pending(wait: .character, typed: typed ?? (count > 1 ? Count(count) : nil)), in: context)
    case .search(let direction, let isPattern):
      return beginSearch(direction, isPattern: isPattern != (typed != nil), in: context)
    default: return try run(action, text: text, count: count, typed: typed, in: context)
    }
  }

  /// Changes only what is pending, so a run of kills or a goal column lasts through a count or a prefix key.
  mutating func hold(_ pending: Pending?, in context: EditingContext) -> Outcome {
    mark = currentMark(in: context)
    sequel.pending = pending
    return Outcome(selections: context.selections)
  }
}

extension Action {
  /// What it would type, with LF for a line break; nil if it is no typing.
  func insertion(of text: ArraySlice<UInt8>) -> ArraySlice<UInt8>? {
    switch self {
    case .insertText: text
    case .insert(let string): ArraySlice(string.utf8)
    case .insertLineBreak: [.lf]
    default: nil
    }
  }
}
