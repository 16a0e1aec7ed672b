import CaretLanguage
import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

/// What a client has chosen for one view beyond the workspace's own state, and what it was last told.
struct ViewOptions {
  /// Notifications that followed changes which the editor may yet turn out to have dropped.
  struct Unconfirmed {
    var version: Int
    /// The count of changes sent before them.
    var changeCount: Int
    var didScroll = false
    var didReveal = false
  }

  var tint: Tint?
  var menu = EditMenu()
  var autocapitalization = Autocapitalization.none
  var unconfirmed: Unconfirmed?
}

extension Server {
  subscript(options view: View) -> ViewOptions {
    get { viewOptions[ObjectIdentifier(view)] ?? ViewOptions() }
    set { viewOptions[ObjectIdentifier(view)] = newValue }
  }

  func tint(of view: View) -> Tint { self[options: view].tint ?? Tint(number: view.serial) }

  func send(_ event: Display.Event, of view: View) {
    noteUnconfirmed(event, of: view)
    switch event {
    case .viewport(let position): notify(view, .didChangeViewport, JSON(position))
    case .reveal(let reveal):
      let params: JSON = [
        "id": .int(reveal.id), "supersedes": reveal.supersedes.map(JSON.int) ?? .null,
        "range": .range(reveal.caret..<reveal.caret, in: view.document.text, view.member.encoding),
        "cause": .string(reveal.cause.rawValue),
        "padding": [
          "linesAbove": .int(reveal.padding.linesAbove), "linesBelow": .int(reveal.padding.linesBelow),
          "points": .double(reveal.padding.points),
        ],
        "animation": ["durationMs": .int(Reveal.animationMilliseconds), "curve": "linear"],
      ]
      notify(view, .revealRange, params.adding(.offsets(top: reveal.scrollTop, left: reveal.scrollLeft)))
    }
  }

  /// An editor that typed before it applied a change dropped that, and so all that came after it.
  func resendDroppedScrolling(of view: View) {
    guard let sent = self[options: view].unconfirmed, sent.version != view.member.sync.version else { return }
    self[options: view].unconfirmed = nil
    guard sent.changeCount > view.member.sync.acknowledged else { return }
    if sent.didScroll { view.report(view.display.viewportEvents) }
    if sent.didReveal {
      view.report([.reveal(view.display.nextReveal(view.selections.primary.active, cause: .rebase))])
    }
  }

  private func noteUnconfirmed(_ event: Display.Event, of view: View) {
    let sync = view.member.sync
    guard !sync.isCaughtUp else { return }
    var sent = ViewOptions.Unconfirmed(version: sync.version, changeCount: sync.sent)
    if let earlier = self[options: view].unconfirmed, earlier.changeCount > sync.acknowledged {
      (sent.didScroll, sent.didReveal) = (earlier.didScroll, earlier.didReveal)
    }
    switch event {
    case .viewport: sent.didScroll = true
    case .reveal(let reveal):
      sent.didReveal = true
      if reveal.scrollTop != nil || reveal.scrollLeft != nil { sent.didScroll = true }
    }
    self[options: view].unconfirmed = sent
  }
}
