import CaretSystem
import CaretWorkspace

/// Counts the wrapped rows of large texts in slices, one in each turn of the loop, so that nobody else waits for them.
final class RowCounting: Listener {
  private unowned let server: Server
  /// The views that may have rows to count. They take turns.
  private var queue: [View] = []
  private var timer: Scheduler.Timer?

  init(server: Server) { self.server = server }

  /// Call it before whatever may give a view new rows. With nobody else to wait, they are counted when needed.
  func watch(_ view: View) {
    guard server.scheduler.isShared else { return }
    view.editor.countRowsInSlices()
    enqueue(view)
  }

  func hear(_ events: [Event]) {
    for event in events {
      switch event {
      case .committed(let document, _, _):
        for buffer in document.buffers {
          for view in buffer.views where view.editor.display.hasRowsToCount { enqueue(view) }
        }
      case .viewClosed(let view): queue.removeAll { $0 === view }
      default: break
      }
    }
  }

  /// Whether the view that a call names has rows to count.
  func isCounting(for call: Call) -> Bool {
    queue.contains {
      $0.editor.display.hasRowsToCount && $0.buffer === (try? call.buffer()) && $0.name == (try? call.viewName())
    }
  }

  private func enqueue(_ view: View, after delay: Int = 0) {
    if !queue.contains(where: { $0 === view }) { queue.append(view) }
    if timer == nil { timer = server.scheduler.after(milliseconds: delay) { [unowned self] in countSlice() } }
  }

  private func countSlice() {
    timer = nil
    queue.removeAll { !$0.editor.display.hasRowsToCount }
    guard !queue.isEmpty else { return }
    let view = queue.removeFirst()
    guard !server.loans.isLent(view.document) else { return enqueue(view, after: 1) }
    enqueue(view)
    server.publish((try? view.update { $0.countRows() }) ?? [])
  }
}

extension Method {
  /// The same method, but a call waits until its view's rows are counted. Only the caller is held up.
  var waitingForRows: Method {
    Method(name: name, isRequest: isRequest, isCancellable: isCancellable, handler: handleWhenCounted)
  }

  private func handleWhenCounted(_ call: Call) throws -> Reply {
    guard call.server.rowCounting.isCounting(for: call) else { return try handler(call) }
    return .pause(milliseconds: 1) { try handleWhenCounted(call) }
  }
}
