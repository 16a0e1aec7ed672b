import CaretProjects
import CaretRPC
import CaretRebase
import CaretStorage
import CaretSystem
import CaretWorkspace

/// Tells a view when a turn has put the text around its caret into another file.
///
/// A caret whose text has left the file is either lost, and remembers its place, or in a conflict that keeps its typing.
final class TextMoves: Listener {
  /// One file before and after a turn.
  typealias Sides = (before: Rope, after: Rope)

  fileprivate struct Offer: Sendable {
    let turn: Int
    let path: FilePath
    let first: Sides
    let second: Sides
  }

  /// With no hook to say so, the other file is looked for after these pauses. In milliseconds.
  private static let pauses = [400, 3000]
  /// A document is looked at for this long after a change on disk has displaced a caret.
  private static let patience = 30 * Dates.minute
  /// Who has typed this lately is typing still.
  private static let typingPause = 5000
  private static let mostFiles = 200

  private unowned let server: Server
  private var displaced: [DocumentID: (document: Document, time: Int)] = [:]
  private var typed: [DocumentID: (client: ClientID, time: Int)] = [:]
  /// By the view's serial.
  fileprivate var offers: [DocumentID: [Int: Offer]] = [:]

  init(server: Server) { self.server = server }

  func hear(_ events: [Event]) {
    for event in events {
      switch event {
      // A merge that is one conflict makes no commit.
      case .fileHolds(let document):
        guard let project = server.projects.project(of: document),
          document.views.contains(where: { $0.displacement != nil })
        else { continue }
        displaced[document.id] = (document, server.scheduler.date())
        for pause in Self.pauses {
          server.scheduler.after(milliseconds: pause) { [unowned self] in
            server.runChore(about: document, { [self] in try look(in: project) { .now(.null) } }) { _ in }
          }
        }
      case .committed(let document, let commit, _) where commit.cause == .typing || commit.cause == .command:
        typed[document.id] = commit.author.map { ($0.client, commit.time) }
      case .documentClosed(let document):
        (displaced[document.id], typed[document.id], offers[document.id]) = (nil, nil, nil)
      default: break
      }
    }
  }

  /// Call it when a turn may have got further.
  func look(in project: Project, then next: @escaping () throws -> Reply) throws -> Reply {
    displaced = displaced.filter { $0.value.time > server.scheduler.date() - Self.patience }
    let documents = displaced.values.filter { server.projects.project(of: $0.document) === project }
    return try look(
      at: documents.flatMap { each in each.document.views.map { ($0, each.time) } }[...], in: project, then: next)
  }

  private func look(at views: ArraySlice<(View, Int)>, in project: Project, then next: @escaping () throws -> Reply)
    throws -> Reply
  {
    guard let (view, time) = views.first else { return try next() }
    let rest = { [self] in try look(at: views.dropFirst(), in: project, then: next) }
    let document = view.document
    guard document.views.contains(where: { $0 === view }), let place = view.displacement,
      let path = server.projects.path(of: document)
    else { return try rest() }
    let offered = offers[document.id]?[view.serial]?.turn
    return try server.projects.ask(project) { recorder -> (Offer, TextMove)? in
      let contents = Contents(in: recorder.journal)
      let sides = { (file: TurnFile) -> Sides? in
        let before = file.before == nil ? [] : contents.text(of: file.before, at: file.path)?.text
        return before.flatMap { before in
          contents.text(of: file.after, at: file.path).map { (Rope(before), Rope($0.text)) }
        }
      }
      guard let (turn, files) = try recorder.lastTurn(of: path, since: time - Self.typingPause, contents),
        turn.id != offered,
        turn.source != "git", let first = files.first(where: { $0.path == path }).flatMap(sides)
      else { return nil }
      for file in files.filter({ $0.path != path && $0.added > 0 }).prefix(Self.mostFiles) {
        guard let second = sides(file),
          let move = TextMove(place.selections, in: place.text, first: first, second: second)
        else { continue }
        return (Offer(turn: turn.id, path: file.path, first: first, second: second), move)
      }
      return nil
    } then: { [self] found in
      if let (offer, move) = found, document.views.contains(where: { $0 === view }),
        offers[document.id]?[view.serial]?.turn != offer.turn
      {
        offers[document.id, default: [:]][view.serial] = offer
        tell(view, of: offer, move)
      }
      return try rest()
    }
  }

  private func tell(_ view: View, of offer: Offer, _ move: TextMove) {
    let last = typed[view.document.id]
    let isTyping = last?.client == view.buffer.client.id && last?.time ?? 0 > server.scheduler.date() - Self.typingPause
    // The file does not have the typing yet.
    let untyping = TextChange(from: move.target, to: offer.second.after.bytes[...])
    server.notify(
      view, .didMoveText,
      [
        "newUri": .string(FileURI.uri(forPath: offer.path)), "typing": .bool(isTyping),
        "selections": .selections(move.selections.map(untyping.carry), in: untyping.after, view.buffer.encoding),
      ])
  }
}

extension View {
  /// The text that the caret belongs in, and the selections there with the primary one first. Nil if it is at home.
  fileprivate var displacement: (text: Rope, selections: [Selection])? {
    let caret = selections.primary.active
    let isInConflict = document.review.hunks.contains {
      $0.kind == .conflict && $0.range(in: document.text).contains(caret)
    }
    return (isInConflict ? (document.text, selections) : editor.lostPlace).map { text, set in
      (text, [set.primary] + set.all.filter { $0 != set.primary })
    }
  }
}

extension Method {
  static let moves: [Method] = [Method(name: "caret/followText", isRequest: true, handler: followText)]

  /// The typing enters the other document before it leaves this one, so no fault in between can lose it.
  private static func followText(_ call: Call) throws -> Reply {
    let (view, server) = (try call.view(), call.server)
    let document = view.document
    let gone = RPCError.requestFailed("the text around the caret is in no other file", reason: "unknownHunk")
    guard let offer = server.textMoves.offers[document.id]?[view.serial], let place = view.displacement else {
      throw gone
    }
    let other = call.with(Field(["uri": .string(FileURI.uri(forPath: offer.path))]))
    let target = try other.buffer()
    let caret = view.selections.primary.active
    let (held, revision) = (
      document.review.hunks.filter { $0.kind == .conflict }.map { ($0.id, $0.range(in: document.text)) },
      document.revision
    )
    return .after(cost: 4 * (place.text.count + offer.second.after.count)) {
      TextMove(place.selections, in: place.text, first: offer.first, second: offer.second)
    } then: { move in
      guard let move else { throw gone }
      let conflicts = Set(held.filter { $1.contains(caret) && !move.leftBehind.touch($1) }.map(\.0))
      let answer = { () -> Reply in
        server.textMoves.offers[document.id]?[view.serial] = nil
        let text = target.document.text
        return .after(cost: text.count) {
          move.selections.map(TextChange(from: move.target, to: text.bytes[...]).carry)
        } then: {
          .now(["selections": .selections($0, in: text, target.encoding)])
        }
      }
      return other.replace(
        target.document, with: move.target.bytes[...], from: Snapshot(text: offer.second.after), source: "move"
      ) { result in
        guard !conflicts.isEmpty, result["conflicts"] == [], document.isOpen, document.revision == revision else {
          return answer()
        }
        return server.update(document, cost: document.text.count) { [author = view.buffer.author] in
          try $0.resolve(using: .other, by: author) { conflicts.contains($0.id) }
        } then: {
          answer()
        }
      }
    }
  }
}
