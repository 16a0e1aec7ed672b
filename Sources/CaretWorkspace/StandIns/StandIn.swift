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
  /// The document as it was, so that what it gives up in `handOver` is freed with this.
  private var former: Document?
  private let subject: AnyObject?
  private let changeCount: Int

  package init(for part: some DocumentPart) {
    let document = part.document
    copy = Document(copying: document)
    changeCount = document.changeCount
    subject = zip(document.parts, copy.parts).first { $0.0 === part }?.1
  }

  /// A document and its buffers hold each other.
  deinit {
    copy.buffers = []
    former?.buffers = []
  }

  /// Runs `operation` on the copy of the part that this was made for; nil if that was closed already.
  package func work<Part: DocumentPart, Value>(_ operation: (Part) -> Value) -> Value? {
    (subject as? Part).map(operation)
  }

  /// Makes `document` what its copy has become, and gives the copy's `events` as the document's own. If the document
  /// was changed meanwhile, it stays as it is and the result is nil.
  ///
  /// The operation must not have added or closed a buffer or a view.
  package func handOver(to document: Document, events: [Event]) -> [Event]? {
    guard document.changeCount == changeCount else { return nil }
    former = Document(copying: document)
    document.assume(copy)
    for (buffer, other) in zip(document.buffers, copy.buffers) {
      buffer.assume(other)
      for (view, other) in zip(buffer.views, other.views) { view.assume(other) }
    }
    let originals = Dictionary(uniqueKeysWithValues: zip(copy.parts.map(ObjectIdentifier.init), document.parts))
    return events.map { $0.about(Originals(parts: originals)) }
  }
}

extension Document {
  fileprivate var parts: [AnyObject] { [self] + buffers + views }
}

private struct Originals {
  let parts: [ObjectIdentifier: AnyObject]

  subscript<Part: DocumentPart>(copy: Part) -> Part { parts[ObjectIdentifier(copy)] as? Part ?? copy }
}

extension Event {
  fileprivate func about(_ original: Originals) -> Event {
    switch self {
    case .committed(let document, let commit, let change): .committed(original[document], commit, change)
    case .documentClosed(let document): .documentClosed(original[document])
    case .reviewed(let document): .reviewed(original[document])
    case .moved(let document, let from): .moved(original[document], from: from)
    case .fileRenamed(let document, let to): .fileRenamed(original[document], to: to)
    case .opened(let buffer): .opened(original[buffer])
    case .closed(let buffer): .closed(original[buffer])
    case .edits(let buffer, let edits, let before, let cause): .edits(original[buffer], edits, before: before, cause)
    case .offered(let buffer, let edits, let before, let number):
      .offered(original[buffer], edits, before: before, number: number)
    case .reported(let buffer): .reported(original[buffer])
    case .outOfSync(let buffer): .outOfSync(original[buffer])
    case .conflicts(let buffer, let conflicts): .conflicts(original[buffer], conflicts)
    case .selections(let view, let isKnown): .selections(original[view], isKnown: isKnown)
    case .display(let view, let event): .display(original[view], event)
    case .viewClosed(let view): .viewClosed(original[view])
    }
  }
}
