import CaretText

/// What the daemon expects next of one client's buffer. `after` holds all of its rules.
///
///     inStep ──offerMade──▶ offering ──offerEnded──▶ inStep
///     either ──changeFailed──▶ outOfSync ──wholeTextCame──▶ as before
///     any ──reopeningBegan──▶ reopening ──opened──▶ inStep, or ──reopeningFailed──▶ as before
enum SyncState: Equatable {
  /// Changes pass both ways.
  case inStep
  /// A client without the extension was asked to apply an edit, and what became of that is not known yet.
  case offering(Offer)
  /// A change could not be read, so only a whole text or a new opening is taken. An offer may still be open.
  case outOfSync(Offer?)
  /// A new opening's text is being merged in. The client is told nothing, and catches up when that is done.
  indirect case reopening(from: SyncState)

  enum Input {
    case offerMade(Offer)
    /// The client reported a text that does not show what became of the offer.
    case reportHeld(Offer.Report)
    case offerEnded
    case changeFailed
    case wholeTextCame
    case reopeningBegan
    case reopeningFailed
    case opened
  }

  /// An input that means nothing in a state leaves it as it is.
  func after(_ input: Input) -> SyncState {
    switch (self, input) {
    case (_, .opened): .inStep
    case (.reopening(let earlier), .reopeningFailed): earlier
    case (.reopening, _): self
    case (_, .reopeningBegan): .reopening(from: self)
    case (_, .changeFailed): .outOfSync(offer)
    case (.inStep, .offerMade(let offer)): .offering(offer)
    case (.offering(let offer), .reportHeld(let report)): .offering(offer.holding(report))
    case (.offering, .offerEnded): .inStep
    case (.outOfSync, .offerEnded): .outOfSync(nil)
    case (.outOfSync(let offer), .wholeTextCame): offer.map(SyncState.offering) ?? .inStep
    default: self
    }
  }

  /// The offer that is open, if any.
  var offer: Offer? {
    switch self {
    case .offering(let offer): offer
    case .outOfSync(let offer): offer
    case .inStep, .reopening: nil
    }
  }

  var isOutOfSync: Bool { if case .outOfSync = self { true } else { false } }
  var isReopening: Bool { if case .reopening = self { true } else { false } }
}

/// An edit that a client without the extension has been asked to apply.
///
/// Such a client may skip the edit and still answer that it applied it, and it reports the edit back reshaped and mixed
/// with typing. So one offer is open at a time, and the text that comes back decides what became of it.
struct Offer: Equatable {
  struct Report: Equatable {
    var text: Rope
    var version: Int
  }

  /// Tells it from the buffer's other offers.
  let number: Int
  /// The client's text if it applies the edit.
  let target: Rope
  /// `Backlog.sent` when it was made.
  let changeCount: Int
  /// What the client has reported since. That is held back until the edit's fate is known.
  var report: Report?

  func holding(_ report: Report) -> Offer {
    Offer(number: number, target: target, changeCount: changeCount, report: report)
  }
}
