import CaretRebase

/// From the document to the client.
extension Buffer {
  /// The most conflicts that are kept for sending again.
  private static let conflictLimit = 256
  /// Pieces go out at so much weight in a millisecond. An editor that applied none of the last ones is still reading them.
  private static let paces = (usual: 50, behind: 2)
  /// In milliseconds. Whoever has not typed for so long has paused.
  private static let longestPause = 700

  /// Tells the client of conflicts, and again if it turns out to have dropped the change that they came with.
  package func report(_ conflicts: [Merge.Conflict]) -> [Event] {
    guard !conflicts.isEmpty && !state.isReopening else { return [] }
    if !client.takesOffers {
      own.recentConflicts = (own.recentConflicts + conflicts.map { (backlog.sent, $0) }).suffix(Self.conflictLimit)
    }
    return [.conflicts(original, conflicts)]
  }

  func follow(_ transaction: Transaction, as addressable: EditList, adding events: inout [Event]) {
    for index in own.recentConflicts.indices {
      let range = own.recentConflicts[index].conflict.range
      own.recentConflicts[index].conflict.range = transaction.change.carry(Selection(range)).range
    }
    guard !transaction.isTyping(in: self) && !state.isReopening else { return }
    send(transaction.change, as: addressable, cause: transaction.cause, adding: &events)
  }

  func send(_ change: TextChange, as addressable: EditList, cause: Cause, adding events: inout [Event]) {
    guard !client.takesOffers else {
      // Even a change that the client cannot see is a step of its own, so that those on offer stay as they were sent.
      if backlog.isFull && state.offer == nil { backlog.joinSteps() }
      backlog.send(change, cause: cause)
      return makeOffer(adding: &events)
    }
    let delivery = Delivery(change, as: addressable, to: form)
    guard !delivery.shown.isEmpty else { return backlog.absorb(change) }
    backlog.send(change, cause: cause)
    events.append(.edits(original, delivery, cause))
  }

  /// Sends again all that the client dropped by typing before it had caught up.
  ///
  /// - Parameter place: where in its own text it typed.
  func resendDropped(typedAt place: Int, adding events: inout [Event]) {
    guard !backlog.isCaughtUp else { return }
    if holding.isExtension && !client.takesOffers, let pieces = cutMissingEdits(sparing: place) {
      events += pieces
    } else if let (delivery, cause) = missingEdits() {
      if client.takesOffers {
        makeOffer(adding: &events)
      } else {
        events.append(.edits(original, delivery, cause))
      }
    }
    for view in views { view.resendDropped(adding: &events) }
    let dropped = own.recentConflicts.map(\.conflict)
    own.recentConflicts = []
    events += report(dropped)
  }

  /// Sends all that the client lacks in pieces. Nil if it is short, or cannot be cut.
  private func cutMissingEdits(sparing place: Int) -> [Event]? {
    let isVisible = { [form] in !Delivery($0, as: $0.addressableEdits, to: form).shown.isEmpty }
    guard let cut = backlog.cutStep(sparing: place, isVisible: isVisible), let cause = backlog.lastCause else {
      return nil
    }
    let pace = own.acknowledgedAtLastCut ?? .max < backlog.acknowledged ? Self.paces.usual : Self.paces.behind
    own.acknowledgedAtLastCut = backlog.acknowledged
    return cut.weights.enumerated().map { index, weight in
      let pause = index == 0 ? 0 : min(weight / pace, Self.longestPause)
      return .piece(original, Piece(weight: weight, pause: pause, index: index, cut: cut, form: form), cause)
    }
  }

  /// All that the client lacks, as edits of `backlog.seen`. If it could see none of that, it counts as caught up.
  func missingEdits() -> (delivery: Delivery, cause: Cause)? {
    guard let (change, cause) = backlog.missing else { return nil }
    let delivery = Delivery(change, as: change.changesNothing ? EditList() : change.addressableEdits, to: form)
    guard delivery.shown.isEmpty else { return (delivery, cause) }
    backlog.dropInvisibleStep()
    return nil
  }
}
