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
      case .edits(let buffer, let delivery, let cause):
        let params = state(of: buffer, after: cause, isWhole: true).adding(JSON(delivery, to: buffer.holding))
        server.notify(buffer, .didChange, params)
      case .piece(let buffer, let piece, let cause): send(piece, to: buffer, cause: cause)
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

  private func state(of buffer: Buffer, after cause: Cause, isWhole: Bool) -> JSON {
    let params: JSON = ["revision": isWhole ? .int(buffer.document.revision) : .null, "source": .string(cause.label)]
    guard server.states.tells(buffer) else { return params }
    return params.adding(["saved": .bool(isWhole && server.isSaved(buffer.document))])
  }

  private func send(_ piece: Piece, to buffer: Buffer, cause: Cause) {
    guard let connection = server.connection(of: buffer), connection.phase == .running else { return }
    let name: JSON = ["uri": .string(buffer.uri), "version": .int(buffer.version)]
    let (head, holding) = (name.adding(state(of: buffer, after: cause, isWhole: piece.isLast)), buffer.holding)
    let params = JSON.written(size: piece.weight * JSON.rangeSize) {
      $0.write(head.adding(JSON(piece.delivery(), to: holding)))
    }
    let message = Message.notification(method: ServerMessage.didChange.rawValue, params: params)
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
