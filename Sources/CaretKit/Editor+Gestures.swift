import CaretEditing
import CaretLayout
import CaretText

/// The pointer and the floating cursor.
extension Editor {
  /// What a press of the pointer begins.
  public enum Gesture: Sendable {
    /// A click or a tap: a new selection in place of all others.
    case select
    /// A shift-click: the primary selection reaches from its anchor to the pointer.
    case extend
    /// A new selection beside the others.
    case add
    /// The start of the primary selection follows the pointer.
    case startHandle
    /// Its end follows the pointer.
    case endHandle
    /// The caret follows the pointer.
    case longPress
  }

  /// One step of a press. The view finds the offset under the pointer.
  public enum Pointer: Sendable {
    /// Begins it. One click places a caret, two take a word, and more take a paragraph.
    case down(at: Int, clicks: Int = 1, gesture: Gesture = .select)
    /// Extends it by the unit of the press.
    case drag(to: Int)
    /// Ends it.
    case up
    /// Ends it, and brings back the selections from before it.
    case cancel
  }

  /// One step of a floating cursor, as when a keyboard serves as a trackpad. The finger's place counts columns and rows
  /// from any origin, within ±10⁹.
  public enum FloatingCursor: Sendable {
    /// Begins at the primary selection's active end, which becomes the only caret.
    case begin(column: Double, row: Double)
    /// Moves as far as the finger has. The caret goes to the nearest position.
    case update(column: Double, row: Double)
    /// Leaves the caret where it is.
    case end
    /// Brings back the selections from before it began.
    case cancel
  }

  /// Takes a step of the pointer. `affinity` chooses the row for an offset at a wrap.
  @discardableResult
  public mutating func track(_ pointer: Pointer, affinity: Affinity = .downstream) throws(CaretError) -> Update {
    let event: PointerEvent
    switch pointer {
    case .down(let offset, let clicks, let gesture):
      guard clicks > 0 else { throw CaretError("clicks must be 1 or more") }
      event = .down(at: try measured.bytes(offset), clicks: clicks, gesture: gesture.core)
    case .drag(let offset): event = .drag(to: try measured.bytes(offset))
    case .up: event = .up
    case .cancel: event = .cancel
    }
    return try act { (core) throws(EditingError) in try core.handle(event, side: affinity.side) }
  }

  /// Takes a step of the floating cursor.
  @discardableResult
  public mutating func float(_ cursor: FloatingCursor) throws(CaretError) -> Update {
    func point(_ column: Double, _ row: Double) throws(CaretError) -> Point {
      let reach = FloatingCursorEvent.reach
      guard abs(column) <= reach, abs(row) <= reach else { throw CaretError("column or row is out of range") }
      return Point(x: column, y: row)
    }
    let event: FloatingCursorEvent =
      switch cursor {
      case .begin(let column, let row): .begin(at: try point(column, row))
      case .update(let column, let row): .update(to: try point(column, row))
      case .end: .end
      case .cancel: .cancel
      }
    return try act { $0.handle(event) }
  }

  /// How far right of the caret and below it to draw the floating cursor. Nil when there is none.
  public var floatingOffset: (columns: Double, rows: Double)? { core.floatingCursor.map { ($0.columns, $0.rows) } }
}

extension Editor.Gesture {
  fileprivate var core: PointerGesture {
    switch self {
    case .select: .select
    case .extend: .extend
    case .add: .add
    case .startHandle: .startHandle
    case .endHandle: .endHandle
    case .longPress: .longPress
    }
  }
}
