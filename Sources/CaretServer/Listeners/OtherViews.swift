import CaretLayout
import CaretRPC
import CaretSystem
import CaretText
import CaretWorkspace

/// Tells the views that ask for it where the carets of their document's other views are.
final class OtherViews: Listener {
  private unowned let server: Server
  /// By view.
  private var subscriptions: [ObjectIdentifier: Subscription] = [:]
  private var timer: Scheduler.Timer?

  init(server: Server) { self.server = server }

  /// Starts or stops telling `view`, and gives what there is to tell now.
  func setSubscribed(_ isSubscribed: Bool, _ view: View) -> JSON {
    let subscription = Subscription(view)
    subscriptions[ObjectIdentifier(view)] = isSubscribed ? subscription : nil
    return subscription.json
  }

  func hear(_ events: [Event]) {
    guard !subscriptions.isEmpty else { return }
    for event in events {
      switch event {
      case .viewClosed(let view):
        subscriptions[ObjectIdentifier(view)] = nil
        updateSoon()
      case .committed: updateSoon()
      default: break
      }
    }
  }

  func willAnswer() { if !subscriptions.isEmpty { update() } }

  /// For what no answer follows: a change on disk, or the end of a connection.
  private func updateSoon() {
    if timer == nil { timer = server.scheduler.after(milliseconds: 0) { [unowned self] in update() } }
  }

  private func update() {
    timer?.cancel()
    timer = nil
    for (key, old) in subscriptions {
      let new = Subscription(old.view)
      let hasMoved = (new.revision, new.version) != (old.revision, old.version) && !new.others.isEmpty
      guard hasMoved || new.others != old.others else { continue }
      subscriptions[key] = new
      server.notify(new.view, .didChangeViews, new.json)
    }
  }
}

/// What a view was last told.
private struct Subscription {
  struct Other: Equatable {
    var id: Int
    var tint: Tint
    var selections: SelectionSet
  }

  let view: View
  var others: [Other]
  var revision: Int
  var version: Int

  init(_ view: View) {
    self.view = view
    others = view.document.views.filter { $0 !== view }.sorted { $0.serial < $1.serial }.map {
      Other(id: $0.serial, tint: $0.tint, selections: $0.selections)
    }
    revision = view.document.revision
    version = view.buffer.version
  }

  var json: JSON {
    let (text, encoding) = (view.document.text, view.buffer.encoding)
    let views = others.map { other -> JSON in
      [
        "id": .int(other.id), "colors": JSON(other.tint),
        "selections": .selections(other.selections.all, in: text, encoding),
        "primary": .int(other.selections.primaryIndex),
      ]
    }
    return ["revision": .int(revision), "views": .array(views)]
  }
}
