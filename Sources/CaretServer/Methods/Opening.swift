import CaretRPC
import CaretRebase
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

  func perform() throws -> Member {
    let connection = call.connection
    guard connection.members[uri] != nil || connection.members.count < Connection.documentLimit else {
      throw WorkspaceError.tooMany("documents open on a connection", limit: Connection.documentLimit)
    }
    let key = FileURI.key(of: uri)
    let member = try (connection.members[uri]?.document ?? server.workspace.documents[key]).map(join) ?? create(key)
    if watches { server.file(of: member.document)?.startWatching() }
    server.offerSpelling(to: member)
    return member
  }

  private func create(_ key: String) throws -> Member {
    let path = FileURI.path(of: uri)
    let stamp = path.flatMap(Disk.Stamp.init)
    let contents =
      try text == nil ? path.map { try TextFile(reading: $0) } : path.flatMap { try? TextFile(reading: $0) }
    let usual = lineEnding == nil ? nil : contents.flatMap { LineEnding(usualIn: $0.text) }
    guard let first = try text.map({ try adopted($0, usual) }) ?? contents?.text else {
      throw RPCError.unknownDocument(uri)
    }
    let base = try baseText.map { Rope(try adopted($0, usual)) }

    let document = server.workspace.create(key: key, text: Rope(first))
    let member = enter(document, buffer: document.text)
    guard let path else { return member }
    let file = DocumentFile(document, path: path, contents: contents, server: server)
    server.files[ObjectIdentifier(document)] = file
    if watches { file.startWatching() }
    // The buffer is the live side here: it holds typing from before a daemon died, and the file has moved on.
    let isBehind = text != nil && base != nil && contents != nil
    if isBehind, let base { document.fileHolds(base) }
    if isBehind || (watches && stamp != Disk.Stamp(path)) { file.refreshReportingFaults() }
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
    let conflicts =
      try document.text.equals(text)
      ? [] : base.map { try document.commit(document.replacement(with: text, from: $0).prepared(), source: "editor") }
    old?.isReopening = false
    let member = enter(document, buffer: Rope(text))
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

  private func adopted(_ text: ArraySlice<UInt8>, _ ending: LineEnding?) throws -> ArraySlice<UInt8> {
    let converted = ending?.applied(to: text) ?? text
    guard converted.count <= documentSizeLimit else { throw WorkspaceError.documentTooLarge }
    return converted
  }
}
