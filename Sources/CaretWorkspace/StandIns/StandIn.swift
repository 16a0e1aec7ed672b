/// A document, or a buffer or view of one.
package protocol DocumentPart: AnyObject, SendableMetatype {
  var document: Document { get }
}

extension Document: DocumentPart {
  package var document: Document { self }
}

extension Buffer: DocumentPart {}
extension View: DocumentPart {}

/// A copy of a document, with its buffers and views, on which another thread can run any operation. All that they hold
/// is values, so making one copies no text.
///
///     the loop   document ──copy──┐            ┌──▶ handOver: the document is what the copy became
///     a thread                    ╰─ operation ╯
///
/// Only `work` may be called off the loop, and only `handOver` after it.
package final class StandIn: @unchecked Sendable {
  private let copy: Document
  private let subject: AnyObject?
  private let changeCount: Int

  package init(for part: some DocumentPart) {
    let document = part.document
    copy = Document(copying: document)
    changeCount = document.changeCount
    subject = zip(document.parts, copy.parts).first { $0.0 === part }?.1
  }

  /// A document and its buffers hold each other.
  deinit { copy.buffers = [] }

  /// Runs `operation` on the copy of the part that this was made for; nil if that was closed already.
  package func work<Part: DocumentPart, Value>(_ operation: (Part) -> Value) -> Value? {
    (subject as? Part).map(operation)
  }

  /// Makes `document` what its copy has become. If it was changed meanwhile, it stays as it is and the result is false.
  ///
  /// The operation must not have added or closed a buffer or a view.
  package func handOver(to document: Document) -> Bool {
    guard document.changeCount == changeCount else { return false }
    document.usage.bytes += copy.text.count - document.text.count
    // What the document gives up is freed with the copy.
    swap(&document.state, &copy.state)
    for buffer in copy.buffers {
      swap(&buffer.original.own, &buffer.own)
      for view in buffer.views { swap(&view.original.state, &view.state) }
    }
    return true
  }
}

extension Document {
  fileprivate var parts: [AnyObject] { [self] + buffers + views }
}
