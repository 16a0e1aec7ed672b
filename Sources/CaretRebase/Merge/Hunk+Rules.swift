import CaretText

/// The rules of merging, for one live hunk (`self`) and one incoming hunk near it.
extension Hunk {
  enum Relation {
    /// Both apply.
    case independent
    /// The live text stays there, and nothing worth reporting is lost.
    case overrides
    /// The live text stays there, and the incoming side is reported unless the two turn out to agree.
    case clashes
  }

  func relation(to incoming: Hunk) -> Relation {
    if incoming.changesOnlyWhitespace { return needsWhitespace(changedBy: incoming) ? .overrides : .independent }
    if isDeletion && incoming.isDeletion {
      let isCovered = old.hull(incoming.old) == old
      if isCovered || (removesWholeWords && incoming.removesWholeWords) { return .independent }
    }
    let clashes =
      old.cuts(incoming.old) || sharesWord(with: incoming) || leans(on: incoming) || incoming.leans(on: self)
    return clashes ? .clashes : .independent
  }

  private func sharesWord(with incoming: Hunk) -> Bool {
    let comesFirst = old == incoming.old ? side == .left : old.upperBound <= incoming.old.lowerBound
    let (first, second) = comesFirst ? (self, incoming) : (incoming, self)
    let between = old.gap(to: incoming.old)
    return first.endsInWord && second.startsInWord && between.allSatisfy(base.joinsWord)
  }

  /// Whether this is an insertion into the first or last line of those that `other` removes.
  private func leans(on other: Hunk) -> Bool {
    guard isInsertion, old.touches(other.old), other.removesLineBreak else { return false }
    if old.lowerBound == other.old.lowerBound { return isAtLineStart && !endsWithLineBreak }
    return !isAtLineStart && !startsWithLineBreak && base.characterClass(at: old.lowerBound) == .lineBreak
  }

  private func needsWhitespace(changedBy incoming: Hunk) -> Bool {
    if changesOnlyWhitespace && changesLineCount == incoming.changesLineCount {
      // Both sides adjusted the same indentation, or the same blank lines.
      let between = old.gap(to: incoming.old)
      if base.isWhitespace(in: between) && (changesLineCount || base.lineBreaks(in: between) == 0) {
        if changesLineCount || !incoming.removesLineBreak { return true }
      }
    }
    guard old.touches(incoming.old) else { return false }
    guard isInsertion else {
      // Indentation given to a line that is gone goes with it.
      let indentsRemovedLine =
        incoming.old == old.prefix(0) && isAtLineStart && removesLineBreak && !incoming.changesLineCount
        && (isDeletion || endsWithLineBreak)
      return old.cuts(incoming.old) || indentsRemovedLine
    }
    return !incoming.isInsertion && (followsTrimmedBlanks(incoming) || wouldBeGlued(by: incoming))
  }

  private func followsTrimmedBlanks(_ incoming: Hunk) -> Bool {
    old.lowerBound > incoming.old.lowerBound && !startsWithLineBreak && !incoming.removesLineBreak
      && base.characterClass(at: incoming.old.upperBound) == .lineBreak
  }

  /// Whether text typed between two blanks would come to touch a neighbour.
  private func wouldBeGlued(by incoming: Hunk) -> Bool {
    let at = old.lowerBound
    guard base.characterClass(before: at).isWhitespace && base.characterClass(at: at).isWhitespace else { return false }
    let place = at == incoming.old.lowerBound ? incoming.new.lowerBound : incoming.new.upperBound
    return
      !(incoming.text.characterClass(before: place).isWhitespace
      || text.characterClass(at: new.lowerBound).isWhitespace)
      || !(incoming.text.characterClass(at: place).isWhitespace
        || text.characterClass(before: new.upperBound).isWhitespace)
  }
}
