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
  /// Tells the clients if the file's form is no longer what they know.
  func announceForm(fault: String? = nil) {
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
  func name(_ charset: Charset, isShared: Bool) throws {
    guard charset != file.encoding.charset || (file.namedCharset == nil && form.fault != nil) else { return }
    if Disk.Stamp(file.place.path) != nil {
      let found = try TextFile(reading: file.place.path, as: Decoding(named: charset))
      if isShared {
        refreshReportingFaults()
        guard form.fault != nil || document.saved?.text.equals(found.text) == true else {
          throw RPCError.requestFailed(
            "\(file.place.path) is open as \(file.encoding.charset.name), and is another text in \(charset.name)",
            reason: "notText")
        }
      }
    }
    guard !isShared || file.namedCharset == nil || form.fault != nil else { return }
    file.name(charset)
    refreshReportingFaults()
  }
}
