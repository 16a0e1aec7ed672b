import CaretRPC
import CaretStorage
import CaretSystem
import CaretText

/// What an editor extension says of the buffer that it opens. From that the daemon works out the rest.
struct BufferClaim: Sendable {
  /// In milliseconds: a file's times lag the clock by up to this.
  private static let clockSlack = 20

  let isModified: Bool
  /// The line end that the editor would write.
  let fileEol: LineEnding?
  /// Set for an editor that holds whole lines.
  let hasFinalLineEnd: Bool?
  let check: TextCheck?
  /// A time at which the file held what the buffer was read from.
  private let readAt: Int?
  private let crIsText: Bool
  private let eol: LineEnding?

  /// Nil for an opening that does not say whether its text is modified.
  init?(_ params: Field) throws {
    guard let modified = params["modified"].given else { return nil }
    _ = try params["text"].text()
    isModified = try modified.bool()
    eol = try params["eol"].given?.lineEnding()
    fileEol = try params["fileEol"].given?.lineEnding() ?? eol
    hasFinalLineEnd = try params["finalEol"].given?.bool()
    check = try TextCheck(params["check"])
    readAt = try params["readAt"].given?.integer()
    crIsText = try params["crIsText"].given?.bool() ?? (hasFinalLineEnd != nil)
  }

  func form(for text: ArraySlice<UInt8>) -> BufferForm {
    guard crIsText || hasFinalLineEnd != nil else { return BufferForm(lineEnd: eol) }
    guard crIsText && fileEol != .cr else { return BufferForm(lineEnd: .lf) }
    let showsCRLFs = fileEol != .crlf && text.contains(.cr) && text.firstRange(of: LineEnding.crlf.bytes) != nil
    var form = BufferForm(lineEnd: showsCRLFs ? nil : .lf, crIsText: true)
    form.endsLinesInCR = fileEol == .crlf
    return form
  }

  /// Whether the file is still what the buffer was read from.
  func isCurrent(_ stamp: Disk.Stamp?) -> Bool {
    guard let readAt, let stamp else { return false }
    return stamp.changeTime < .milliseconds(readAt - Self.clockSlack)
  }

  /// Refuses an unmodified buffer that is not the text of its unchanged file. Following the file would garble it.
  func requireSameReading(
    _ text: ArraySlice<UInt8>, as saved: Rope?, of path: FilePath?, _ stamp: Disk.Stamp?, _ form: BufferForm
  ) throws {
    guard !isModified, let saved, let path, isCurrent(stamp) else { return }
    let (theirs, ours) = (Rope(form.shown(text)), Rope(form.shown(saved.bytes[...])))
    guard theirs != ours && !ours.equals(text) else { return }
    let line = theirs.line(at: ours.difference(from: theirs).old.lowerBound) + 1
    throw RPCError.requestFailed(
      "caretd reads line \(line) of \(path) otherwise than the editor does", reason: "notText")
  }
}
