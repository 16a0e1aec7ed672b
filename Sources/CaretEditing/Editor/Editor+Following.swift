import CaretText

/// Where a change comes from that none of an editor's own actions made.
package enum ChangeOrigin: Sendable {
  /// A whole text, from a tool or from disk. `revertReplacement` takes it back.
  case replacement
  /// Typing in the program that shows this editor, which keeps a copy of the text and reported that.
  case ownTyping
  /// Another editor's command, or another program's typing.
  case other
}

extension Editor {
  /// Carries everything through a change of `text`. Every change but the editor's own comes through here, in order.
  ///
  /// - Parameter recall: for a text that came whole, the way by which lost selections may return.
  package mutating func follow(_ change: TextChange, from origin: ChangeOrigin, recall: Recall? = nil) -> Update {
    var carried = anchored
    var comparisons = Anchored.Comparisons()
    carried.carry(
      through: change, recall: recall, pushing: origin == .ownTyping && recall == nil, comparisons: &comparisons)
    state.carry(through: change, from: origin)
    display.caretSide = state.caretSide
    return advance(through: change, to: carried, recall: recall, isOwn: origin == .ownTyping)
  }

  /// The earlier texts to which some selection or mark could still return: the selections' first, then the marks' by name.
  package var rememberedTexts: [Rope] {
    let lostMarks = anchoredMarks.filter { $0.value.remembered != nil }.sorted { $0.key < $1.key }
    return ([anchored] + lostMarks.map(\.value)).compactMap(\.remembered)
  }

  /// Where the selections were before their text vanished; nil if it has not.
  package var lostPlace: (text: Rope, selections: SelectionSet)? { anchored.lostPlace }

  /// Moves on to the text after `change`, in which the selections are `next`.
  mutating func advance(through change: TextChange, to next: Anchored, recall: Recall?, isOwn: Bool) -> Update {
    let old = selections
    anchored = next
    text = change.after
    formerLineEnding = change.lostLineEnding ?? formerLineEnding
    var update = Update(movedSelections: change.positionsDiffer(old, selections, encoding))
    var comparisons = Anchored.Comparisons()
    for index in anchoredMarks.values.indices {
      let oldMark = anchoredMarks.values[index].set
      anchoredMarks.values[index].carry(through: change, recall: recall, comparisons: &comparisons)
      guard !update.movedSelections else { continue }
      update.movedSelections = change.positionsDiffer(oldMark, anchoredMarks.values[index].set, encoding)
    }
    update.display = display.carry(
      through: change, oldCaret: old.primary.active, newCaret: selections.primary.active, isOwn: isOwn)
    return update
  }
}

extension TextChange {
  /// The line end that the text had, if this change leaves it one line.
  package var lostLineEnding: LineEnding? { after.lineCount == 1 ? before.usualLineEnding : nil }

  /// Whether a client would see other lines and characters in `new` than in `old`.
  fileprivate func positionsDiffer(_ old: SelectionSet, _ new: SelectionSet, _ encoding: PositionEncoding) -> Bool {
    guard old.all.count == new.all.count, old.primaryIndex == new.primaryIndex else { return true }
    let untouched = edits.first?.range.lowerBound ?? before.count
    let differ = { (a: Int, b: Int) in
      (a != b || a > untouched) && before.position(at: a, encoding) != after.position(at: b, encoding)
    }
    return zip(old.all, new.all).contains {
      differ($0.active, $1.active) || (!($0.isEmpty && $1.isEmpty) && differ($0.anchor, $1.anchor))
    }
  }
}
