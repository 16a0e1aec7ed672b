import CaretText

/// What the result has in place of some lines of the replacement. Wherever there is no patch, the replacement stands.
struct Patch {
  enum Content {
    /// Lines of one side, indented as the other side now indents the lines around `base`.
    case lines(Versions.Side, Range<Int>)
    case words(WordMerge)
    /// The replacement's own lines, which have all that was typed in these live lines.
    case superseding(live: Range<Int>)
    /// Exactly these live lines. The replacement's are reported.
    case conflict(live: Range<Int>)
  }

  var incoming: Range<Int>
  var base: Range<Int>
  var content: Content

  /// The live lines that it writes out whole.
  var liveLines: Range<Int> {
    switch content {
    case .lines(.live, let lines), .conflict(let lines): lines
    case .lines(.incoming, _), .words, .superseding: 0..<0
    }
  }

  var isConflict: Bool { if case .conflict = content { true } else { false } }

  /// How it changes the replacement's balance of brackets.
  func nesting(in versions: Versions) -> Nesting {
    switch content {
    case .lines(.incoming, _), .superseding: .zero
    case .lines(.live, let lines), .conflict(let lines):
      versions.live.nesting(lines) - versions.incoming.nesting(incoming)
    case .words(let merge): merge.nesting - versions.incoming.nesting(incoming)
    }
  }
}

extension Region {
  /// A patch that puts one side's lines in place of the whole region.
  func taking(_ side: Versions.Side) -> Patch {
    Patch(incoming: incoming, base: base, content: .lines(side, self[side]))
  }
}
