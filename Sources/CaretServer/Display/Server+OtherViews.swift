import CaretLayout
import CaretRPC
import CaretText
import CaretWorkspace

/// A view that is told of its document's other views, and what it was last told.
struct ViewSubscription {
  struct Other: Equatable {
    var id: Int
    var tint: Tint
    var selections: SelectionSet
  }

  let view: View
  var others: [Other]
  var revision: Int
  var version: Int

  var json: JSON {
    let (text, encoding) = (view.document.text, view.member.encoding)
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

extension Server {
  func subscription(of view: View) -> ViewSubscription {
    let others = view.document.views.filter { $0 !== view }.sorted { $0.serial < $1.serial }
    return ViewSubscription(
      view: view, others: others.map { .init(id: $0.serial, tint: tint(of: $0), selections: $0.selections) },
      revision: view.document.revision, version: view.member.sync.version)
  }

  /// Must not be called in the middle of a commit, when some views still lie in the text before.
  func updateSubscribers() {
    subscriberTimer?.cancel()
    subscriberTimer = nil
    for (key, old) in subscriptions {
      let new = subscription(of: old.view)
      let hasMoved = (new.revision, new.version) != (old.revision, old.version) && !new.others.isEmpty
      guard hasMoved || new.others != old.others else { continue }
      subscriptions[key] = new
      notify(new.view, .didChangeViews, new.json)
    }
  }

  /// For what no client's message caused: a change on disk, or the end of a connection.
  func updateSubscribersSoon() {
    guard !subscriptions.isEmpty && subscriberTimer == nil else { return }
    subscriberTimer = scheduler.after(milliseconds: 0) { [unowned self] in updateSubscribers() }
  }
}
