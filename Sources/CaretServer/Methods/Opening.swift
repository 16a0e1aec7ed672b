import CaretRPC
import CaretRebase
import CaretStorage
import CaretSystem
import CaretWorkspace

/// One client's opening of a document. It never overwrites: a text that differs from the document's is merged in.
struct Opening {
  let call: Call
  let uri: String
  /// The client's buffer; nil if it has none yet.
  var text: ArraySlice<UInt8>?
  var baseText: ArraySlice<UInt8>?
  var version: Int
  var lineEnding: LineEnding?
  var watches: Bool

  private var server: Server { call.server }

  /// Opens the document, and gives what `answer` makes of that.
  func perform(answer: @escaping (Member) -> JSON) throws -> Reply {
    let connection = call.connection
    guard connection.members[uri] != nil || connection.members.count < Connection.documentLimit else {
      throw WorkspaceError.tooMany("documents open on a connection", limit: Connection.documentLimit)
    }
    let key = FileURI.key(of: uri)
    let opened = { (member: Member) -> Reply in
      if watches { server.file(of: member.document)?.startWatching() }
      server.offerSpelling(to: member)
      return .now(answer(member))
    }
    if let document = connection.members[uri]?.document ?? server.workspace.documents[key] {
      return try opened(join(document))
    }
    let path = FileURI.path(of: uri)
    let load: @Sendable () throws -> FirstText = { [uri, text, baseText, lineEnding] in
      try FirstText(uri: uri, path: path, text: text, baseText: baseText, adoptsLineEnds: lineEnding != nil)
    }
    return .after(cost: max(text?.count ?? 0, path.flatMap(Disk.Stamp.init)?.size ?? 0), load) { first in
      // Another client may have been quicker.
      try opened(server.workspace.documents[key].map(join) ?? create(key, path: path, from: first))
    }
  }

  private func create(_ key: String, path: FilePath?, from first: FirstText) -> Member {
    let document = server.workspace.create(key: key, text: first.text)
    let member = enter(document, buffer: document.text)
    guard let path else { return member }
    let file = DocumentFile(document, path: path, contents: first.file, server: server)
    server.files[ObjectIdentifier(document)] = file
    if watches { file.startWatching() }
    // The buffer is the live side here: it holds typing from before a daemon died, and the file has moved on.
    let isBehind = text != nil && first.base != nil && first.file != nil
    if isBehind, let base = first.base { document.fileHolds(base) }
    if isBehind || (watches && first.stamp != Disk.Stamp(path)) { file.refreshReportingFaults() }
    return member
  }

  private func join(_ document: Document) throws -> Member {
    let old = call.connection.members[uri]
    old.map(server.settleEdit)
    old?.isReopening = text != nil
    defer { old?.isReopening = false }
    guard let text = try text.map({ try adopted($0, lineEnding.flatMap { _ in document.lineEnding }) }) else {
      return enter(document, buffer: document.text)
    }
    let file = server.file(of: document)
    file?.refreshReportingFaults()
    let base =
      try baseText.map { Snapshot(text: Rope(try adopted($0, lineEnding.flatMap { _ in document.lineEnding }))) }
      ?? document.saved
    let isEqual = document.text.equals(text)
    let conflicts =
      try isEqual
      ? [] : base.map { try document.commit(document.replacement(with: text, from: $0).prepared(), source: "editor") }
    old?.isReopening = false
    let member = enter(document, buffer: isEqual ? document.text : Rope(text))
    if let conflicts {
      member.report(conflicts)
    } else {
      let whole = document.conflicts(with: text)
      for member in document.members { member.report(whole) }
    }
    return member
  }

  private func enter(_ document: Document, buffer: Rope) -> Member {
    let connection = call.connection
    let member =
      connection.members[uri] ?? Member(of: document, uri: uri, client: connection.id, encoding: connection.encoding)
    connection.members[uri] = member
    member.open(buffer: buffer, version: version, lineEnding: lineEnding, isStock: connection.client.isStock)
    return member
  }
}

/// What a new document starts from. Making it reads the file, and needs nothing of the loop's.
private struct FirstText: Sendable {
  /// From before the file was read.
  let stamp: Disk.Stamp?
  let file: (text: Rope, encoding: FileEncoding)?
  let text: Rope
  let base: Rope?

  init(uri: String, path: FilePath?, text: ArraySlice<UInt8>?, baseText: ArraySlice<UInt8>?, adoptsLineEnds: Bool)
    throws
  {
    stamp = path.flatMap(Disk.Stamp.init)
    let contents =
      try text == nil ? path.map { try TextFile(reading: $0) } : path.flatMap { try? TextFile(reading: $0) }
    let usual = adoptsLineEnds ? contents.flatMap { LineEnding(usualIn: $0.text) } : nil
    guard let first = try text.map({ try adopted($0, usual) }) ?? contents?.text else {
      throw RPCError.unknownDocument(uri)
    }
    let rope = Rope(first)
    self.text = rope
    file = contents.map { (rope.equals($0.text) ? rope : Rope($0.text), $0.encoding) }
    base = try baseText.map { Rope(try adopted($0, usual)) }
  }
}

private func adopted(_ text: ArraySlice<UInt8>, _ ending: LineEnding?) throws -> ArraySlice<UInt8> {
  let converted = ending?.applied(to: text) ?? text
  guard converted.count <= documentSizeLimit else { throw WorkspaceError.documentTooLarge }
  return converted
}
