import CaretEditing
import CaretLayout
import CaretText

/// A text with its selections and undo: all of a text view but the drawing. It is a value, and cheap to copy.
///
/// An action that throws has changed nothing. An offset outside the text is refused, and one inside a code point or a
/// CRLF moves back to its start. A text may have up to 128 MiB.
public struct Editor: Sendable {
  /// What all of this editor's offsets count.
  public let unit: OffsetUnit
  var core: CaretEditing.Editor

  /// Starts with a caret at the beginning of `text`.
  public init(_ text: String, unit: OffsetUnit, profile: Profile = .cocoa) throws(CaretError) {
    self.init(CaretEditing.Editor(text: Rope(try text.documentBytes())), unit: unit)
    core.profile = profile.core
  }

  init(_ core: CaretEditing.Editor, unit: OffsetUnit) {
    self.core = core
    self.unit = unit
  }

  /// A copy of the whole text. Of a long one, read a part with `text(in:)`, or apply each `Update.edits`.
  public var text: String { core.text.string }

  /// The offset of the text's end.
  public var length: Int { measured.units(core.text.count) }

  /// A part of the text, at a cost that grows only with the part.
  public func text(in range: Range<Int>) throws(CaretError) -> String {
    core.text.string(in: try measured.bytes(range))
  }

  /// At least one; sorted, apart, and on grapheme boundaries.
  public var selections: [Selection] {
    core.selections.all.map { Selection(anchor: measured.units($0.anchor), active: measured.units($0.active)) }
  }

  /// The index of the selection to keep in sight.
  public var primary: Int { core.selections.primaryIndex }

  /// A tokenizer of the present text, in this editor's unit, with its profile and its rows.
  public var tokenizer: Tokenizer { Tokenizer(measured, profile: core.profile, rows: core.display.rows) }

  /// Sets from 1 to 100,000 selections. They are sorted, and joined where they overlap. It accepts any marked text.
  ///
  /// - Parameter affinity: the row for a caret at a wrap.
  @discardableResult
  public mutating func select(_ selections: [Selection], primary: Int = 0, affinity: Affinity = .downstream)
    throws(CaretError) -> Update
  {
    guard selections.count <= SelectionSet.limit else { throw CaretError(.tooManySelections) }
    guard selections.indices.contains(primary) else { throw CaretError("primary must be the index of a selection") }
    let set = SelectionSet(try selections.map(measured.bytes), primary: primary, in: core.text)
    core.setSelections(set, side: affinity.side)
    return try act { $0.reveal(.selection) }
  }

  /// Named ranges that follow their text through every change, such as folds and bookmarks.
  public var marks: [String: Range<Int>] {
    Dictionary(uniqueKeysWithValues: core.marks.map { ($0.name, measured.units($0.range)) })
  }

  /// Sets a mark, or with nil removes it. There may be up to 10,000.
  public mutating func setMark(_ name: String, to range: Range<Int>?) throws(CaretError) {
    let place = try range.map(measured.bytes)
    do { try core.setMarks([(name, place)]) } catch { throw CaretError(error) }
  }

  var measured: MeasuredText { MeasuredText(core.text, unit) }

  mutating func act(_ action: (inout CaretEditing.Editor) throws(EditingError) -> CaretEditing.Editor.Update)
    throws(CaretError) -> Update
  {
    do {
      let update = try action(&core)
      return Update(update, origin: .other, in: measured)
    } catch {
      throw CaretError(error)
    }
  }
}
