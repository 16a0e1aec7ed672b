import CaretLayout
import CaretText

/// One view's text, selections, undo and layout, as a value. Offsets are bytes of `text`.
///
/// Each action returns an `Update`, which says what to redraw and what to hand on to others who show the same text.
/// Their changes come in by `follow`. An action that throws has changed nothing.
package struct Editor: Sendable {
  /// What an action did.
  package struct Update: Sendable {
    /// The editor's own change of text, which it has made already.
    package var change: TextChange?
    /// Whether a selection or a mark has another line or character than before.
    package var movedSelections = false
    /// In order.
    package var display: [Display.Event] = []
  }

  package static let markLimit = 10_000
  /// The bounds of `indentWidth` and `fillColumn`.
  package static let widths = 1...1000

  package internal(set) var text: Rope
  package internal(set) var display = Display()
  package var autocapitalization = Autocapitalization.none
  package var menu = EditMenu()
  /// What `Update.movedSelections` counts characters in.
  package var encoding = PositionEncoding.utf16
  /// What a line break is in a text that never had one.
  package var defaultLineEnding = LineEnding.lf
  /// How far a page key moves while the height of the view is unknown. At least one.
  package var fallbackRowsPerPage = EditingContext.defaultRowsPerPage

  var state = EditingState()
  var anchored = Anchored(SelectionSet())
  var anchoredMarks: [String: Anchored] = [:]
  /// The line end that the text had last, for while it is one line.
  var formerLineEnding: LineEnding?

  /// Starts with a caret at the beginning.
  package init(text: Rope, formerLineEnding: LineEnding? = nil) {
    self.text = text
    self.formerLineEnding = formerLineEnding
  }

  /// A fresh editor of the same text, in the same profile.
  package func newView() -> Editor {
    var view = Editor(text: text, formerLineEnding: formerLineEnding)
    view.profile = profile
    return view
  }

  package var selections: SelectionSet { anchored.set }

  /// Sorted by name.
  package var marks: [(name: String, range: Range<Int>)] {
    anchoredMarks.map { ($0.key, $0.value.set.primary.range) }.sorted { $0.name < $1.name }
  }

  package var markCount: Int { anchoredMarks.count }

  /// Profiles wrap differently, so with a viewport set it by `configure`, whose update says where to scroll.
  package var profile: Profile {
    get { state.profile }
    set { configure(profile: newValue, rows: display.rows, padding: display.padding) }
  }

  package var keymap: Keymap {
    get { state.keymap }
    set { state.keymap = newValue }
  }

  /// How many spaces `indent` adds; nil for a tab.
  package var indentWidth: Int? {
    get { state.indentWidth }
    set { state.indentWidth = newValue }
  }

  /// Ends whatever the last action began: a run of typing, a drag, a composition. `side` chooses the row for a caret
  /// at a wrap.
  package mutating func setSelections(_ selections: SelectionSet, side: Side = .right) {
    state.selectionsWereSet(side: side)
    display.caretSide = state.caretSide
    anchored = Anchored(selections)
  }

  /// Sets each named mark, or removes it if its range is nil.
  package mutating func setMarks(_ marks: [(name: String, range: Range<Int>?)]) throws(EditingError) {
    let growth = marks.reduce(0) { $0 + ($1.range == nil ? 0 : 1) - (anchoredMarks[$1.name] == nil ? 0 : 1) }
    guard anchoredMarks.count + growth <= Self.markLimit else { throw .tooManyMarks }
    for (name, range) in marks {
      anchoredMarks[name] = range.map { Anchored(SelectionSet([Selection($0)], in: text, rounding: .left)) }
    }
  }

  /// What `state` works on.
  var context: EditingContext {
    var context = EditingContext(text: text, selections: selections, rows: display.rows, rowsPerPage: rowsPerPage)
    context.fallbackLineEnding = formerLineEnding ?? defaultLineEnding
    return context
  }

  private var rowsPerPage: Int { display.rowsPerPage ?? fallbackRowsPerPage }

  /// Ends every command and gesture: takes on its text and selections, then scrolls and reveals for that `cause`.
  mutating func finish(_ outcome: Outcome, _ cause: Reveal.Cause) -> Update {
    var update = adopt(outcome)
    let scrolled = outcome.scroll.flatMap { display.scroll(scroll(for: $0), in: text) }
    update.display += scrolled ?? []
    if outcome.reveals || (outcome.scroll != nil && scrolled == nil) { update.display += reveal(cause).display }
    return update
  }

  /// Takes on the text and selections of an outcome, and scrolls nothing.
  mutating func adopt(_ outcome: Outcome) -> Update {
    display.caretSide = state.caretSide
    if let change = outcome.change {
      var update = advance(through: change, to: Anchored(outcome.selections), recall: nil, isOwn: true)
      update.change = change
      return update
    }
    guard outcome.selections != selections else { return Update() }
    anchored = Anchored(outcome.selections)
    return Update(movedSelections: true)
  }

  private func scroll(for request: ScrollRequest) -> Display.Scroll {
    switch request {
    case .rows(let rows): .rows(rows)
    case .pages(let pages): .rows(pages * min(rowsPerPage, documentSizeLimit))
    case .toStart: .start
    case .toEnd: .end
    case .centerSelection: .center(selections.primary)
    }
  }
}
