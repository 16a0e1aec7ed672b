import CaretText

extension Versions {
  /// One law holds a move: a line leaves its old place only if it arrives at its new one. The `LineCensus` knows a line
  /// by its text, so this is for those that were edited on the way.
  ///
  ///     base      live      incoming      result
  ///     a()                 c(new)                    a conflict holds back `c(new)` with `a(new)`,
  ///     b()       b()       a(new)        b()
  ///     c()       c()       b()                       and `c()` is gone
  ///
  /// - Returns: the old places of the lines whose new place alone is in a conflict.
  func halfMoves(among conflicts: [Four<Range<Int>>]) -> [Audit.Fault] {
    guard !conflicts.isEmpty else { return [] }
    let reported = Four { version in conflicts.map { $0[version] }.sorted { $0.lowerBound < $1.lowerBound } }
    let inside = { (text: Lines, line: Int) in text.content(line).indices.dropFirst().dropLast() }
    return alignment(.incoming).moves.flatMap(\.changes).filter(\.isEdit).compactMap { edit in
      guard let old = base.firstWritten(in: edit.base), let new = incoming.firstWritten(in: edit.side),
        reported.incoming.touch(inside(incoming, new)), !reported.base.touch(inside(base, old)),
        alignment(.live).counterpart(of: old) != nil, copies(of: old) == 1
      else { return nil }
      return Audit.Fault(version: .base, range: base.content(old).indices)
    }
  }
}
