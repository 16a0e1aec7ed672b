import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// What an editor must know to write a file the way it is.
struct FileForm: Equatable {
  var encoding: FileEncoding
  var lineEnding: LineEnding?
  /// Why the file cannot be read.
  var fault: String?

  var json: JSON {
    [
      "encoding": .string(encoding.charset.name), "bom": .bool(encoding.hasByteOrderMark),
      "eol": lineEnding.map { .string($0.rawValue) } ?? .null, "fault": fault.map(JSON.string) ?? .null,
    ]
  }
}

extension DocumentFile {
  /// Has the next save convert the file. Nil changes nothing.
  func want(_ encoding: FileEncoding?) {
    file.wanted = encoding ?? file.wanted
    server.states.tell(of: document)
  }

  /// How that editor must write its buffer to give what a save by the daemon would.
  func formToWrite(for buffer: Buffer) -> FileForm {
    var lineEnding = document.lineEnding
    if buffer.form.crIsText && (buffer.form.lineEnd == nil || lineEnding == .cr) { lineEnding = .lf }
    return FileForm(encoding: file.wanted ?? file.encoding, lineEnding: lineEnding, fault: form.fault)
  }

  /// Tells the clients if the file's form is no longer what they know.
  func announceForm(fault: String? = nil) {
    defer { server.states.tell(of: document) }
    let lineEnding = document.saved?.text.usualLineEnding ?? form.lineEnding
    let present = FileForm(encoding: file.encoding, lineEnding: lineEnding, fault: fault)
    guard present != form else { return }
    let isNewFault = fault != nil && form.fault == nil
    form = present
    for buffer in document.buffers {
      let connection = server.connection(of: buffer)
      connection?.notify(.didChangeFile, ["uri": .string(buffer.uri), "file": form.json])
      guard isNewFault, let fault else { continue }
      connection?.notify(.showMessage, ["type": 2, "message": .string("a change on disk was left alone: \(fault)")])
    }
  }

  /// Takes the encoding that a client names as it opens a document that is open already. Nobody changes the text of
  /// others that way, and among names that give the same text the first stays.
  func name(_ charset: Charset, isShared: Bool, then next: @escaping () throws -> Reply) throws -> Reply {
    guard charset != file.encoding.charset || (file.namedCharset == nil && form.fault != nil) else { return try next() }
    let adopt = { [self] () -> Reply in
      guard !isShared || file.namedCharset == nil || form.fault != nil else { return try next() }
      file.name(charset)
      return try server.catchUp(withFileOf: document, then: next)
    }
    let path = file.place.path
    guard let size = file.place.stamp?.size else { return try adopt() }
    return .after(cost: path.cost(size)) { [saved = document.saved?.text] in
      try TextFile(reading: path, as: Decoding(named: charset, like: saved)).text
    } then: { [self] found in
      try server.catchUp(withFileOf: isShared ? document : nil) { [self] in
        guard !isShared || form.fault != nil || document.saved?.text.equals(found) == true else {
          throw RPCError.requestFailed(
            "\(path) is open as \(file.encoding.charset.name), and is another text in \(charset.name)",
            reason: "notText")
        }
        return try adopt()
      }
    }
  }
}
