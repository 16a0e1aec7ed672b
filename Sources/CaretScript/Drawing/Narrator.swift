import CaretClient
import CaretRPC

/// Tells a person what each step of a script did: `caretd run --show`.
package struct Narrator {
  /// What has been drawn of one client.
  private struct Screen {
    var viewports = ViewportDrawing()
    var views: [ScriptClient.ViewName: (snapshot: ViewSnapshot, lines: [String])] = [:]
  }

  private let style: Style
  /// Clients that count what they have applied. Asking for their views would tell the daemon that they are up to date.
  private let undrawn: Set<String>
  private var screens: [String: Screen] = [:]

  package init(script: Script, style: Style) {
    self.style = style
    undrawn = Set(
      script.steps.compactMap { step in
        guard case .send(_, let params, _) = step.action, params["applied"] != nil else { return nil }
        return step.client
      })
  }

  package mutating func lines(after step: Script.Step, clients: [ScriptClient]) -> [String] {
    if case .comment(let lines) = step.action { return [""] + lines.map { style.bold(Style.harmless($0)) } }
    var lines = [style.sign("▸ ") + Self.label(step.client) + MessageSummary.line(for: step)]
    for client in clients { lines += report(on: client, after: step).map { $0.isEmpty ? "" : "    " + $0 } }
    return lines
  }

  private mutating func report(on client: ScriptClient, after step: Script.Step) -> [String] {
    let names = undrawn.contains(client.name) || client.hasExited ? [] : client.views
    let snapshots = names.compactMap { name in (try? client.snapshot(of: name)).map { (name, $0) } }
    var screen = screens[client.name] ?? Screen()
    var notes: [String] = []
    for event in client.takeEvents() {
      switch event {
      case .sent(let message): screen.viewports.observe(message)
      case .received(let message):
        screen.viewports.observe(message)
        guard let note = MessageSummary.line(for: message, among: snapshots.map(\.1)) else { continue }
        notes.append(style.dim(Self.label(client.name) + note))
      }
    }

    var lines: [String] = []
    for (name, snapshot) in snapshots {
      let viewport = screen.viewports.lines(for: snapshot, style: style)
      let drawing = viewport.isEmpty ? Excerpt.lines(of: snapshot, style: style) : viewport
      let before = screen.views.updateValue((snapshot, drawing), forKey: name)
      guard before?.lines != drawing || before?.snapshot.picture != snapshot.picture else { continue }
      if snapshots.count > 1 || !client.name.isEmpty {
        lines.append(style.dim(Self.label(client.name) + Style.harmless("\(name.uri), view \(name.view)")))
      }
      if let before, viewport.isEmpty, !step.isGiven {
        lines +=
          beside("before", before.lines) + (before.lines.count + drawing.count > 2 ? [""] : [])
          + beside("after ", drawing)
      } else {
        lines += drawing
      }
    }
    screens[client.name] = screen
    return lines + notes
  }

  private func beside(_ word: String, _ lines: [String]) -> [String] {
    lines.enumerated().map { ($0 == 0 ? style.bold(word) : String(repeating: " ", count: word.count)) + "  " + $1 }
  }

  private static func label(_ client: String) -> String { client.isEmpty ? "" : "[\(Style.harmless(client))] " }
}

extension Script.Step {
  fileprivate var isGiven: Bool { if case .given = action { true } else { false } }
}
