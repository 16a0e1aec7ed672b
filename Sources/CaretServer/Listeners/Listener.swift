import CaretWorkspace

/// A part of the server that follows what happens in the workspace, and keeps whatever state that takes.
protocol Listener: AnyObject {
  /// Takes the events of one operation. It must not change the workspace before it returns, since the listeners after
  /// it have yet to hear them.
  func hear(_ events: [Event])

  /// A message has been handled, and its answer is about to go out.
  func willAnswer()
}

extension Listener {
  func willAnswer() {}
}
