import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

extension Server {
  func send(_ event: Display.Event, of view: View) {
    guard case .reveal(let reveal) = event else { return }
    notify(
      view, .revealRange,
      [
        "id": .int(reveal.id), "supersedes": reveal.supersedes.map(JSON.int) ?? .null,
        "range": .range(reveal.caret..<reveal.caret, in: view.document.text, view.member.encoding),
        "cause": .string(reveal.cause.rawValue),
        "padding": [
          "linesAbove": .int(reveal.padding.linesAbove), "linesBelow": .int(reveal.padding.linesBelow),
          "points": .double(reveal.padding.points),
        ],
        "animation": ["durationMs": .int(Reveal.animationMilliseconds), "curve": "linear"],
      ])
  }
}
