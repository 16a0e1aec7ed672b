import CaretEditing
import CaretLayout
import CaretText

/// One place where a client shows a document. Offsets are in the document's present text.
package final class View {
  package static let markLimit = 10_000

  package let name: String
  /// Counts the document's views in the order that they began, from zero.
  package let serial: Int
  package unowned let member: Member
  package var editing = EditingState()
  package var display = Display()

  private var anchored = Anchored(SelectionSet())
  private var anchoredMarks: [String: Anchored] = [:]

  init(name: String, serial: Int, member: Member) { (self.name, self.serial, self.member) = (name, serial, member) }

  package var document: Document { member.document }
  package var selections: SelectionSet { anchored.set }

  /// Sorted by name.
  package var marks: [(name: String, range: Range<Int>)] {
    anchoredMarks.map { ($0.key, $0.value.set.primary.range) }.sorted { $0.name < $1.name }
  }

  var remembered: [Rope] { ([anchored] + anchoredMarks.values).compactMap(\.remembered) }

  /// The client says where its selections are.
  package func setSelections(_ selections: SelectionSet) {
    editing.selectionsWereSet()
    display.caretSide = editing.caretSide
    anchored = Anchored(selections)
    document.workspace.observer(.selections(self, isKnown: true))
  }

  /// A command or a gesture moved the selections.
  package func move(to selections: SelectionSet) {
    guard selections != anchored.set else { return }
    anchored = Anchored(selections)
    document.workspace.observer(.selections(self, isKnown: false))
  }

  /// Sets each named mark, or removes it if its range is nil.
  package func setMarks(_ marks: [(name: String, range: Range<Int>?)]) throws(WorkspaceError) {
    let growth = marks.reduce(0) { $0 + ($1.range == nil ? 0 : 1) - (anchoredMarks[$1.name] == nil ? 0 : 1) }
    guard anchoredMarks.count + growth <= Self.markLimit else {
      throw .tooMany("marks in a view", limit: Self.markLimit)
    }
    for (name, range) in marks {
      anchoredMarks[name] = range.map { Anchored(SelectionSet([Selection($0)], in: document.text, rounding: .left)) }
    }
  }

  /// Asks the client to bring the primary selection's active end into sight.
  package func reveal(_ cause: Reveal.Cause) {
    updateDisplay { $0.reveal($1, in: $2, cause: cause) }
  }

  package func report(_ events: [Display.Event]) {
    for event in events { document.workspace.observer(.display(self, event)) }
  }

  func carry(through change: TextChange, from origin: Origin, commanded: SelectionSet?, recall: Recall?) {
    var (author, isOwnEditor) = (EditingState.Author.other, false)
    switch origin {
    case .command(let view): if view === self { author = .thisView }
    case .editor(let editor): isOwnEditor = editor === member
    case .replacement: author = .replacement
    }
    let (oldSelections, oldMarks) = (selections, anchoredMarks.mapValues(\.set))
    if author == .thisView, let commanded {
      anchored = Anchored(commanded)
    } else {
      anchored.carry(through: change, recall: recall, pushing: isOwnEditor && recall == nil)
    }
    for index in anchoredMarks.values.indices { anchoredMarks.values[index].carry(through: change, recall: recall) }
    editing.carry(through: change, by: isOwnEditor ? .ownEditor : author)
    display.caretSide = editing.caretSide

    let differ = { [encoding = member.encoding] in change.positionsDiffer($0, $1, encoding) }
    if differ(oldSelections, selections)
      || anchoredMarks.contains(where: { differ(oldMarks[$0.key] ?? $0.value.set, $0.value.set) })
    {
      document.workspace.observer(.selections(self, isKnown: isOwnEditor))
    }
    report(
      display.carry(
        through: change, oldCaret: oldSelections.primary.active, newCaret: selections.primary.active,
        isOwn: isOwnEditor || author == .thisView))
  }
}

extension TextChange {
  /// Whether a client would see other lines and characters in `new` than in `old`.
  fileprivate func positionsDiffer(_ old: SelectionSet, _ new: SelectionSet, _ encoding: PositionEncoding) -> Bool {
    guard old.all.count == new.all.count, old.primaryIndex == new.primaryIndex else { return true }
    let untouched = edits.first?.range.lowerBound ?? before.count
    let differ = { (a: Int, b: Int) in
      (a != b || a > untouched) && before.position(at: a, encoding) != after.position(at: b, encoding)
    }
    return zip(old.all, new.all).contains {
      differ($0.active, $1.active) || (!($0.isEmpty && $1.isEmpty) && differ($0.anchor, $1.anchor))
    }
  }
}
