import CaretLayout
import CaretRPC
import CaretWorkspace

/// Tells each client what happened to its text and its views.
final class Notifier: Listener {
  private unowned let server: Server

  init(server: Server) { self.server = server }

  func hear(_ events: [Event]) {
    for event in events {
      switch event {
      case .edits(let buffer, let delivery, let cause): send(delivery, to: buffer, source: cause.label)
      case .outOfSync(let buffer): server.connection(of: buffer)?.notify(.outOfSync, ["uri": .string(buffer.uri)])
      case .fileRenamed(let document, let location):
        for buffer in document.buffers { server.notifyOfRename(buffer, to: location) }
      case .conflicts(let buffer, let conflicts):
        let document = buffer.document
        let list = JSON.conflicts(conflicts, in: document.text, buffer.encoding, as: buffer.form)
        server.notify(buffer, .didConflict, ["revision": .int(document.revision), "conflicts": list])
      case .selections(let view, isKnown: false): server.notify(view, .didChangeSelections, view.selectionsJSON)
      case .display(let view, .viewport(let position)): server.notify(view, .didChangeViewport, JSON(position))
      case .display(let view, .reveal(let reveal)): server.notify(view, .revealRange, JSON(reveal, in: view))
      default: break
      }
    }
  }

  private func send(_ delivery: Delivery, to buffer: Buffer, source: String) {
    let isWhole = delivery.piece?.isLast != false
    var params: JSON = ["revision": isWhole ? .int(buffer.document.revision) : .null, "source": .string(source)]
    if server.states.tells(buffer) {
      params = params.adding(["saved": .bool(isWhole && server.isSaved(buffer.document))])
    }
    params = params.adding(JSON(delivery, to: buffer.holding))
    guard let piece = delivery.piece else { return server.notify(buffer, .didChange, params) }
    guard let connection = server.connection(of: buffer), connection.phase == .running else { return }
    let head: JSON = ["uri": .string(buffer.uri), "version": .int(buffer.version)]
    let message = Message.notification(method: ServerMessage.didChange.rawValue, params: head.adding(params))
    let isWanted = { [weak buffer, version = buffer.version] in buffer?.version == version }
    connection.pacer.add(after: piece.pause, while: isWanted) { [unowned connection] in connection.sendUnpaced(message)
    }
  }
}

extension JSON {
  fileprivate init(_ reveal: Reveal, in view: View) {
    let params: JSON = [
      "id": .int(reveal.id), "supersedes": reveal.supersedes.map(JSON.int) ?? .null,
      "range": .range(reveal.caret..<(reveal.end ?? reveal.caret), in: view.document.text, view.buffer.encoding),
      "cause": .string(reveal.cause.rawValue),
      "padding": [
        "linesAbove": .int(reveal.padding.linesAbove), "linesBelow": .int(reveal.padding.linesBelow),
        "points": .double(reveal.padding.points),
      ],
      "animation": ["durationMs": .int(Reveal.animationMilliseconds), "curve": "linear"],
    ]
    self = params.adding(.offsets(top: reveal.scrollTop, left: reveal.scrollLeft))
  }
}
