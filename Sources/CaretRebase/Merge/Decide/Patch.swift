import CaretText

/// What the result has in place of some lines of the replacement. Wherever there is no patch, the replacement stands.
struct Patch {
  enum Content {
    /// Lines of one side, indented as the other side now indents the lines around `base`.
    case lines(Versions.Side, Range<Int>)
    case words(WordMerge)
    /// Exactly these live lines. The replacement's are reported.
    case conflict(live: Range<Int>)
  }

  var incoming: Range<Int>
  var base: Range<Int>
  var content: Content
  /// That of its first line, where its block decides that.
  var indentation: ArraySlice<UInt8>?

  var isConflict: Bool { if case .conflict = content { true } else { false } }
}

extension Region {
  /// A patch that puts one side's lines in place of the whole region.
  func taking(_ side: Versions.Side) -> Patch {
    Patch(incoming: incoming, base: base, content: .lines(side, self[side]))
  }
}
