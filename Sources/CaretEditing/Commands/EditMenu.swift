import CaretText

/// One view's edit menu: the standard actions, less those that its client removed, and then the client's own.
package struct EditMenu: Sendable {
  /// In the order of the menu.
  package enum Standard: String, CaseIterable, Sendable {
    case cut, copy, paste, select, selectAll, replace, lookUp, define, share
  }

  package struct Item: Equatable, Sendable {
    package var action: String
    package var title: String
    /// The suggestion of a `replace`.
    package var text: String?
  }

  /// An action that the client performs itself.
  package struct Custom: Sendable {
    package enum Condition: String, CaseIterable, Sendable {
      case always, selection, caret
    }

    package var action: String
    package var title: String
    package var condition: Condition

    package init(action: String, title: String, condition: Condition) {
      self.action = action
      self.title = title
      self.condition = condition
    }
  }

  /// What decides which actions apply.
  package struct Situation: Sendable {
    package var text: Rope
    package var selections: SelectionSet
    /// The word at the primary caret, if the selection is empty.
    package var word: Range<Int>?
    package var canPaste = true
    package var hasDefinition = false

    package init(text: Rope, selections: SelectionSet) {
      self.text = text
      self.selections = selections
      word = selections.primary.isEmpty ? text.word(at: selections.primary.active) : nil
    }

    /// What is defined or replaced: the primary selection, else the word at the caret.
    package var subject: Range<Int>? { selections.primary.isEmpty ? word : selections.primary.range }
    var hasSelection: Bool { selections.all.contains { !$0.isEmpty } }
  }

  package var removed: Set<Standard> = []
  package var added: [Custom] = []

  package init() {}

  package func items(in situation: Situation, suggestions: [String]) -> [Item] {
    let standard = Standard.allCases.filter { offers($0.rawValue, in: situation) }.flatMap { action in
      action == .replace
        ? suggestions.map { Item(action: action.rawValue, title: $0, text: $0) }
        : [Item(action: action.rawValue, title: action.title)]
    }
    return standard + added.filter { offers($0.action, in: situation) }.map { Item(action: $0.action, title: $0.title) }
  }

  /// Whether the action is in this menu and applies now.
  package func offers(_ action: String, in situation: Situation) -> Bool {
    guard let standard = Standard(rawValue: action) else {
      return added.contains {
        $0.action == action && ($0.condition == .always || ($0.condition == .selection) == situation.hasSelection)
      }
    }
    guard !removed.contains(standard) else { return false }
    return switch standard {
    case .cut, .copy, .lookUp, .share: situation.hasSelection
    case .paste: situation.canPaste
    case .select: !situation.hasSelection && situation.word != nil
    case .selectAll: situation.selections.primary.range.count < situation.text.count
    case .replace: situation.subject != nil
    case .define: situation.subject != nil && situation.hasDefinition
    }
  }
}

extension EditMenu.Standard {
  fileprivate var title: String {
    switch self {
    case .selectAll: "Select All"
    case .lookUp: "Look Up"
    default: rawValue.prefix(1).uppercased() + rawValue.dropFirst()
    }
  }
}
