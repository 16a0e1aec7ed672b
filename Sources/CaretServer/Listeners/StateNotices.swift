import CaretRPC
import CaretStorage
import CaretText
import CaretWorkspace

/// Tells each editor that asks whether its document is saved, and how the file is written. Tells `caretd connect` what
/// the editor's text stands on, for the day that this daemon dies.
final class StateNotices: Listener {
  private struct State: Equatable {
    let version: Int
    let revision: Int
    let isSaved: Bool
    let form: FileForm?
    let stamp: Disk.Stamp?
  }

  private struct Told {
    var state: State?
    /// The text that the next base is given as a change of, and after how many changes the editor stands on it.
    var base: (text: Rope, applied: Int)
    var opening: Int
    /// Set once the changes that it has yet to apply were cut into pieces, and so count otherwise.
    var wasRecounted = false
  }

  private unowned let server: Server
  private var told: [ObjectIdentifier: Told] = [:]

  init(server: Server) { self.server = server }

  /// The buffer is about to be opened.
  func setTelling(_ isTold: Bool, of buffer: Buffer) {
    told[ObjectIdentifier(buffer)] = isTold ? Told(base: (Rope(), 0), opening: 0) : nil
  }

  func tells(_ buffer: Buffer) -> Bool { told[ObjectIdentifier(buffer)] != nil }

  func hear(_ events: [Event]) {
    guard !told.isEmpty else { return }
    var changed: [Document] = []
    for event in events {
      switch event {
      case .opened(let buffer) where tells(buffer):
        told[ObjectIdentifier(buffer)] = Told(base: (buffer.progress.seen, .max), opening: buffer.version)
        changed.append(buffer.document)
      case .piece(let buffer, let piece, _) where piece.isLast:
        told[ObjectIdentifier(buffer)]?.wasRecounted = true
        changed.append(buffer.document)
      case .closed(let buffer): told[ObjectIdentifier(buffer)] = nil
      case .committed(let document, _, _), .fileHolds(let document): changed.append(document)
      default: break
      }
    }
    changed.forEach(tell)
  }

  /// Sends whatever is news.
  func tell(of document: Document) {
    for buffer in document.buffers where tells(buffer) && !buffer.isReopening {
      tellBase(to: buffer)
      let file = server.files[document]
      let state = State(
        version: buffer.version, revision: document.revision, isSaved: server.isSaved(document),
        form: file?.formToWrite(for: buffer), stamp: file?.mergedStamp)
      guard told[ObjectIdentifier(buffer)]?.state != state else { continue }
      told[ObjectIdentifier(buffer)]?.state = state
      let stamp = state.stamp.map { stamp -> JSON in
        let (seconds, attoseconds) = stamp.writeTime.components
        return [
          "size": .int(stamp.size), "seconds": .int(Int(seconds)),
          "nanoseconds": .int(Int(attoseconds / 1_000_000_000)),
        ]
      }
      server.notify(
        buffer, .didChangeState,
        ["saved": .bool(state.isSaved), "file": state.form?.json ?? .null, "stamp": stamp ?? .null])
    }
  }

  private func tellBase(to buffer: Buffer) {
    defer { told[ObjectIdentifier(buffer)]?.wasRecounted = false }
    guard let connection = server.connection(of: buffer), connection.options.keepsBases,
      let last = told[ObjectIdentifier(buffer)], case (let old, let sent) = (last.base.text, buffer.progress.sent),
      case let new = buffer.document.saved?.text ?? Rope(),
      !new.isIdentical(to: old) || sent < last.base.applied
        || last.wasRecounted && buffer.acknowledged < last.base.applied
    else { return }
    told[ObjectIdentifier(buffer)]?.base = (new, sent)
    let change = JSON.written(size: old.count + new.count) { [form = buffer.form] writer in
      let (gone, put) = new.difference(from: old)
      let offset = { JSON.int(form.length(of: old, upTo: $0, in: .utf8)) }
      writer.write([
        "start": offset(gone.lowerBound), "end": offset(gone.upperBound),
        "text": .text(form.shown(new.bytes(in: put)[...])),
        "length": .int(form.length(of: new, upTo: new.count, in: .utf8)),
      ])
    }
    let params: JSON = [
      "uri": .string(buffer.uri), "opening": .int(last.opening), "applied": .int(sent), "change": change,
      "voidAfter": last.wasRecounted ? .int(buffer.acknowledged) : .null,
    ]
    guard connection.phase == .running else { return }
    connection.sendUnpaced(.notification(method: ServerMessage.didChangeBase.rawValue, params: params))
  }
}

extension Server {
  /// Whether saving the document would leave its file as it is.
  func isSaved(_ document: Document) -> Bool { !document.hasUnsavedChanges && files[document]?.file.wanted == nil }
}
