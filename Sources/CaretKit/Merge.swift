import CaretRebase
import CaretText

/// A three-way merge: a rewrite of an older text, joined with what was typed since.
///
/// Live text is never dropped, and conflict markers are never written.
///
/// ```swift
/// try Merge(base: "f(a,b)", live: "f(a,b) // sum", incoming: "f(a, b)", unit: .utf16).text  // "f(a, b) // sum"
/// ```
public struct Merge: Sendable {
  /// A place where the live text stayed, although the incoming side wanted another.
  public struct Conflict: Equatable, Sendable {
    /// Where the live text lies in the merged text.
    public let range: Range<Int>
    /// What the base had there.
    public let base: String
    /// What the incoming side wanted there.
    public let incoming: String
  }

  /// The merged text.
  public let text: String
  /// In the order of `text`.
  public let conflicts: [Conflict]

  /// Merges `live` and `incoming`, which were both made from `base`. Throws for a text over 128 MiB.
  public init(base: String, live: String, incoming: String, unit: OffsetUnit) throws(CaretError) {
    let merge = try CaretRebase.Merge(incoming, from: base, into: Rope(live.documentBytes()))
    text = merge.change.after.string
    conflicts = merge.conflicts(in: unit)
  }
}

extension CaretRebase.Merge {
  /// Without a `base`, `incoming` takes the place of `live`.
  init(_ incoming: String, from base: String?, into live: Rope) throws(CaretError) {
    var start = live
    var typed = EditList()
    if let base {
      start = Rope(try base.documentBytes())
      typed = TextChange(from: start, to: live.bytes[...]).edits
    }
    self.init(TextChange(from: start, to: try incoming.documentBytes()), into: live, editedBy: typed)
    guard change.after.count <= documentSizeLimit else { throw .textTooLarge }
  }

  func conflicts(in unit: OffsetUnit) -> [CaretKit.Merge.Conflict] {
    let result = MeasuredText(change.after, unit)
    return conflicts.map {
      .init(range: result.units($0.range), base: String(utf8: $0.base), incoming: String(utf8: $0.incoming))
    }
  }
}
