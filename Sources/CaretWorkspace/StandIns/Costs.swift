import CaretEditing
import CaretText

// A cost says roughly how long something takes, as the bytes that a diff reads in that time: about 100 a microsecond.

extension Document {
  /// What any change costs, however small: every selection, mark and hunk must follow it, and it may be the undo that
  /// brings ended hunks back.
  package var followingCost: Int {
    let hunks = review.hunks.reduce(state.ledger.endings.count * text.count / 4) { $0 + $1.followingCost }
    return buffers.reduce(hunks) { cost, buffer in
      buffer.views.reduce(cost + (buffer.client.takesOffers ? buffer.lagCost : 0)) { $0 + $1.editor.followingCost }
    }
  }

  /// It is a second merge if the text has changed since the replacement was made.
  package func cost(ofCommitting prepared: Replacement.Prepared) -> Int {
    let merging = prepared.live.revision == revision ? 0 : 3 * text.count
    return merging + prepared.merge.change.cost + (text.count + prepared.incoming.count) / 64
  }

  package func cost(ofCommitting prepared: FileChange.Prepared) -> Int {
    cost(ofCommitting: prepared.replacement) + text.count / 8
  }
}

extension Buffer {
  /// What it costs to read a message that the client sent without all the changes that it has not acknowledged.
  package var lagCost: Int {
    backlog.isCaughtUp && state.offer == nil ? 0 : backlog.footprint + backlog.seen.count + backlog.latest.count
  }
}

extension TextChange {
  /// What committing it costs.
  package var cost: Int { 4 * edits.footprint - edits.growth + map.footprint }
}
