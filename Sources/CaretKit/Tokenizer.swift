import CaretEditing
import CaretLayout
import CaretText

/// Finds the words, sentences and other units of a text, in every script, as an `Editor`'s commands do.
///
/// A forward boundary is the end of a unit, and a backward boundary is its start:
///
///     one, two     forward: one‸, two‸     backward: ‸one, ‸two
public struct Tokenizer: Sendable {
  /// A size of unit.
  public enum Granularity: Sendable {
    /// A grapheme cluster.
    case character
    /// A part of a word between changes of case or underscores.
    case subword
    /// A word, by the rules of the profile.
    case word
    /// A sentence, without the blanks after it.
    case sentence
    /// A row, as the editor that gave this tokenizer has it; otherwise a paragraph.
    case line
    /// The text between two line breaks.
    case paragraph
  }

  /// A way through the text, whichever way its script runs on screen.
  public enum Direction: Sendable {
    /// Toward the end.
    case forward
    /// Toward the start.
    case backward
  }

  let text: MeasuredText
  let profile: CaretEditing.Profile
  let rows: RowLayout

  /// Reads `text`. Throws if that is over 128 MiB.
  public init(_ text: String, unit: OffsetUnit, profile: Editor.Profile = .cocoa) throws(CaretError) {
    self.init(MeasuredText(Rope(try text.documentBytes()), unit), profile: profile.core)
  }

  init(_ text: MeasuredText, profile: CaretEditing.Profile, rows: RowLayout = RowLayout()) {
    self.rows = rows
    self.text = text
    self.profile = profile
  }

  /// The nearest boundary past `offset`. Nil if no unit lies that way, or if `offset` is outside the text.
  public func boundary(from offset: Int, of granularity: Granularity, _ direction: Direction) -> Int? {
    guard let start = try? text.bytes(offset) else { return nil }
    return core.boundary(from: start, of: granularity.core, direction.core).map { text.units($0) }
  }

  /// The unit that holds the character on that side of `offset`. Nil between units, or outside the text.
  public func range(enclosing offset: Int, of granularity: Granularity, _ direction: Direction) -> Range<Int>? {
    guard let start = try? text.bytes(offset) else { return nil }
    return core.range(enclosing: start, of: granularity.core, direction.core).map { text.units($0) }
  }

  private var core: CaretEditing.Tokenizer { .init(text.rope, profile: profile, rows: rows) }
}

extension Tokenizer.Granularity {
  fileprivate var core: CaretEditing.Granularity {
    switch self {
    case .character: .character
    case .subword: .subword
    case .word: .word
    case .sentence: .sentence
    case .line: .line
    case .paragraph: .paragraph
    }
  }
}

extension Tokenizer.Direction {
  fileprivate var core: CaretEditing.Direction { self == .forward ? .forward : .backward }
}
