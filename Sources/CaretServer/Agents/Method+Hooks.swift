import CaretRPC
import CaretRebase
import CaretStorage
import CaretSystem
import CaretWorkspace

extension Method {
  /// For an agent that reads and writes files with its own tools.
  static let hooks: [Method] = [
    Method(name: "caret/willRead", isRequest: true) { try ToolUse($0).willRead() },
    Method(name: "caret/didRead", isRequest: true) { try ToolUse($0).didRead() },
    Method(name: "caret/willWrite", isRequest: true) { try ToolUse($0).willWrite() },
    Method(name: "caret/didWrite", isRequest: true) { try ToolUse($0).didWrite() },
  ]
}

/// One agent's use of a tool on one file.
///
/// Where it is not known which of two texts the agent saw, the older is noted. What both sides of a merge have counts
/// once, whereas a base that is too new takes typing back.
private struct ToolUse {
  /// A larger file that nobody has open is not noted.
  private static let largestClosedFile = 4 << 20

  private let call: Call
  private let uri: String
  private let key: AgentNotes.Key

  private var notes: AgentNotes { call.server.agentNotes }
  private var openFile: DocumentFile? { call.server.editedDocument(at: key.location).flatMap { call.server.files[$0] } }

  /// The same, if the agent may hear of its document.
  private var shownFile: DocumentFile? {
    openFile.flatMap { call.server.secrets.hidesFromAgents($0.document, askedAs: uri) ? nil : $0 }
  }

  private var author: Author {
    var author = Author(call.connection.client)
    author.session = "agent \(key.session)"
    return author
  }

  init(_ call: Call) throws {
    self.call = call
    uri = try call.uri()
    key = AgentNotes.Key(session: try call.params["session"].string(), location: call.server.location(of: uri))
  }

  func willRead() throws -> Reply {
    try readDisk { text in
      notes[key].before = text
      return .now(.null)
    }
  }

  func didRead() throws -> Reply {
    let isPartial = try call.params["partial"].given?.bool() ?? false
    return try readDisk { text in
      let note = notes[key]
      let seen = note.before ?? text
      notes[key] = AgentNotes.Note(known: isPartial ? note.known ?? seen : seen)
      return describeUnsaved { ["unsaved": $0] }
    }
  }

  func willWrite() throws -> Reply {
    let text = { (name: String) in LineEnding.lf.applied(to: try call.params[name].documentText()) }
    let content: AnnouncedWrite.Content =
      try call.params["text"].given == nil
      ? .part(old: text("old"), new: text("new")) : .whole(text("text"), base: notes[key].known)
    return try readDisk { text in
      notes[key].before = text
      openFile?.announced.add(AnnouncedWrite(content, by: author))
      return .now(.null)
    }
  }

  func didWrite() throws -> Reply {
    let isPartial = try call.params["partial"].given?.bool() ?? false
    return try readDisk(afterAllWriters: true) { text in
      let landing = openFile?.announced.remove(of: author.session)
      let conflicts = (shownFile == nil ? nil : landing).map {
        JSON.sides(of: $0.conflicts, in: $0.result, call.connection.encoding)
      }
      let known = isPartial ? notes[key].known : nil
      let before = landing?.before ?? notes[key].before
      let after = landing?.after ?? text
      return .after(cost: known?.count ?? 0) {
        guard let known, let before, let after else { return after }
        return AnnouncedWrite.Landing.applying(from: before, to: after, in: known)
      } then: { (known: Rope?) in
        notes[key] = AgentNotes.Note(known: known)
        return describeUnsaved { ["conflicts": conflicts ?? [], "unsaved": $0] }
      }
    }
  }

  /// Hands `next` what the file holds, after merging that if it is open; nil if it holds no text.
  private func readDisk(afterAllWriters: Bool = false, then next: @escaping (Rope?) throws -> Reply) throws -> Reply {
    if let file = openFile {
      let request = file.request(through: uri, isSaving: afterAllWriters)
      return try file.refresh(request) { _ in try next(file.document.saved?.text) }
    }
    guard let path = FileURI.path(of: uri), let size = call.server.lookout.stamp(of: path)?.size,
      size <= Self.largestClosedFile
    else {
      return try next(nil)
    }
    return .after(cost: path.cost(size), { (try? TextFile(reading: path)).map { Rope($0.text) } }, then: next)
  }

  /// `answer` gets the diff from the file to its document, which is empty if there is none.
  private func describeUnsaved(_ answer: @escaping (JSON) -> JSON) -> Reply {
    guard openFile?.document.hasUnsavedChanges == true, let file = shownFile else { return .now(answer("")) }
    let saved = file.document.saved?.text ?? Rope()
    let live = file.document.text
    let name = file.file.place.path.components.last?.bytes ?? []
    return .after(cost: saved.count + live.count) {
      LineEnding.lf.applied(
        to: LineDiff(abridging: TextChange(from: saved, to: live.bytes[...])).unified(name: name)[...])
    } then: {
      .now(answer(.text($0)))
    }
  }
}
