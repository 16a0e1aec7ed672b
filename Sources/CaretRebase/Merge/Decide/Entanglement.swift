import CaretText

/// Changes that only touch, and still cannot both apply as they are.
extension Versions {
  /// Whether a change of one side cannot be judged apart from the other side's change just below it.
  func areEntangled(_ upper: Region, _ lower: Region) -> Bool {
    guard upper.carrier == nil, lower.carrier == nil, upper.base.upperBound + Lines.reach > lower.base.lowerBound,
      base.areBlank(upper.base.upperBound..<lower.base.lowerBound)
    else { return false }
    return [Side.live, .incoming].contains { side in
      let (above, below) = (upper.change(side), lower.change(side.other))
      guard min(above, below) != .none, max(above, below) == .rewrite else { return false }
      if addTheSame(NewLines(upper[side], of: self[side]), NewLines(lower[side.other], of: self[side.other])) {
        return true
      }
      if cutsOff(side, in: upper, lower) { return true }
      return above == below
        && (removesHead(side, in: upper, of: lower) || removesBody(side.other, in: lower, of: upper))
    }
  }

  /// Whether `side` puts a comma or a semicolon after a line that the other side goes on with below.
  ///
  ///     get(url)          get(url);
  ///       .then(show)
  private func cutsOff(_ side: Side, in upper: Region, _ lower: Region) -> Bool {
    let other = self[side.other]
    guard lower.base.isEmpty, let next = other.firstWritten(in: lower[side.other]),
      let open = other.lastWritten(in: upper[side.other]), other.content(open).last?.isSeparator == false,
      let closed = self[side].lastWritten(in: upper[side]), let end = self[side].content(closed).last, end.isSeparator
    else { return false }
    let startsWithOperator = other.content(next).first.map(",.?:+-&|".utf8.contains) ?? false
    return end == UInt8(ascii: ",") || startsWithOperator || other.depth(next) > other.depth(open)
  }

  /// Whether `side` removes the line that opens the block in which the other side's lines below lie.
  private func removesHead(_ side: Side, in upper: Region, of lower: Region) -> Bool {
    let other = self[side.other]
    guard let first = other.firstWritten(in: lower[side.other]), let head = other.head(of: first) else { return false }
    guard upper[side.other].contains(head) else { return false }
    return !upper[side].contains { !self[side].isBlank($0) && self[side].content($0) == other.content(head) }
  }

  /// Whether `side` removes all that was left of the block under the other side's lines above.
  private func removesBody(_ side: Side, in lower: Region, of upper: Region) -> Bool {
    let other = self[side.other]
    guard let head = other.written(above: upper[side.other].upperBound), other.opensBlock(head) else { return false }
    guard let next = self[side].written(from: lower[side].lowerBound) else { return true }
    return self[side].depth(next) <= other.depth(head) && self[side].content(next).first?.nesting != -1
      && !base.areBlank(lower.base)
  }
}
