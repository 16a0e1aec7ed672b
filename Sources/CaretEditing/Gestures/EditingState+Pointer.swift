import CaretLayout
import CaretText

/// What a press of the pointer begins.
package enum PointerGesture: String, CaseIterable, Sendable {
  /// A new selection in place of all others.
  case select
  /// A shift-click: the primary selection reaches from its anchor to the pointer.
  case extend
  /// A new selection beside the others.
  case add
  /// One end of the primary selection follows the pointer, even past the other.
  case startHandle, endHandle
  /// The caret follows the pointer, under a loupe.
  case longPress
}

/// What a loupe magnifies.
package struct Loupe: Equatable, Sendable {
  /// How many graphemes it shows on each side of the caret, if the row has as many.
  static let reach = 16

  package var caret: Int
  package var range: Range<Int>
}

/// A press that has not ended.
struct Drag: Sendable {
  /// A handle comes to a finger that presses more than this many rows away.
  static let longestGrip = 3.0

  var gesture: PointerGesture
  var granularity: Granularity
  /// What stays selected wherever the pointer goes.
  var held: Selection
  /// The selections before the press.
  var saved: UndoStep.Cursors
  /// How far the middle of a handle's caret lies from the finger that holds it.
  var grip = Point()

  mutating func carry(through change: TextChange) {
    held = change.carry(held)
    saved = saved.map(change.carry)
  }
}

/// Offsets must lie between scalars of the context's text.
extension EditingState {
  var isDragging: Bool { sequel.drag != nil }

  mutating func press(
    at hit: Hit, clicks: Int = 1, gesture: PointerGesture = .select, in context: EditingContext
  ) throws(EditingError) -> Outcome {
    if gesture == .add && context.selections.all.count >= SelectionSet.limit { throw .tooManySelections }
    let (draft, primary) = (draft(context), context.selections.primary)
    let byClicks: Granularity = clicks < 2 ? .character : clicks == 2 ? .word : .paragraph
    let pressed = context.text.graphemeBoundary(at: hit.offset, rounding: .left)
    let (granularity, held): (Granularity, Selection) =
      switch gesture {
      case .select, .add: (byClicks, Selection(draft.range(under: hit, of: byClicks)))
      case .extend: (byClicks, Selection(caret: primary.anchor))
      case .startHandle: (.character, Selection(caret: primary.end))
      case .endHandle: (.character, Selection(caret: primary.start))
      case .longPress: (.character, Selection(caret: pressed))
      }
    sequel = Sequel(
      drag: Drag(gesture: gesture, granularity: granularity, held: held, saved: .init(context.selections)))
    return drag(to: hit, in: context)
  }

  /// Without a press, nothing moves.
  mutating func drag(to hit: Hit, in context: EditingContext) -> Outcome {
    guard let drag = sequel.drag else { return Outcome(selections: context.selections) }
    var draft = draft(context)
    let pointer = context.text.graphemeBoundary(at: hit.offset, rounding: .left)
    let unit = draft.range(under: hit, of: drag.granularity)
    let selection =
      if drag.gesture == .longPress {
        Selection(caret: pointer)
      } else if unit.lowerBound < drag.held.start {
        Selection(anchor: drag.held.end, active: unit.lowerBound)
      } else {
        Selection(anchor: drag.held.start, active: max(unit.upperBound, drag.held.end))
      }
    draft.selections = (drag.gesture == .add ? drag.saved.all : []) + [selection]
    draft.primary = draft.selections.count - 1
    return conclude(draft, leaving: Sequel(side: selection.active == pointer ? hit.side : .right, drag: drag))
  }

  /// Ends the press where the last drag left it.
  mutating func release(in context: EditingContext) -> Outcome {
    sequel.drag = nil
    return Outcome(selections: context.selections, reveals: false)
  }

  /// Ends the press, and brings back the selections from before it.
  mutating func cancelPress(in context: EditingContext) -> Outcome {
    restore(sequel.drag?.saved, in: context)
  }

  func loupe(in context: EditingContext) -> Loupe? {
    guard let gesture = sequel.drag?.gesture, [.longPress, .startHandle, .endHandle].contains(gesture) else {
      return nil
    }
    let (text, caret) = (context.text, context.selections.primary.active)
    let row = context.rows.row(at: caret, in: text, side: sequel.side)
    var start = caret
    var end = caret
    for _ in 0..<Loupe.reach {
      start = text.graphemeBoundary(before: start)
      end = text.graphemeBoundary(after: end)
    }
    return Loupe(caret: caret, range: row.clamped(to: start..<end))
  }

  mutating func restore(_ saved: UndoStep.Cursors?, in context: EditingContext) -> Outcome {
    guard let saved else { return Outcome(selections: context.selections, reveals: false) }
    sequel = Sequel()
    return Outcome(selections: SelectionSet(saved.all, primary: saved.primary, in: context.text), reveals: false)
  }
}

extension Draft {
  /// What a press takes: the nearest position, or the unit that holds the grapheme under the pointer. Past the end of a
  /// line, that is the line's last grapheme.
  fileprivate func range(under hit: Hit, of granularity: Granularity) -> Range<Int> {
    var offset = text.graphemeBoundary(at: granularity == .character ? hit.offset : hit.grapheme, rounding: .left)
    if granularity == .word, text.byte(at: offset)?.isLineBreak == true, text.byte(at: offset - 1)?.isLineBreak == false
    {
      offset = text.graphemeBoundary(before: offset)
    }
    return tokenizer.range(underPointerAt: offset, of: granularity)
  }
}
