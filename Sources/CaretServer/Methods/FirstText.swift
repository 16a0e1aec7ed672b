import CaretRPC
import CaretStorage
import CaretSystem
import CaretText
import CaretWorkspace

/// What a new document starts from. Making it reads the file, and needs nothing of the loop's.
struct FirstText: Sendable {
  /// From before the file was read.
  let stamp: Disk.Stamp?
  let file: (text: Rope, encoding: FileEncoding)?
  /// Whether there is a file, but it is half written, or not in the encoding that the opener named.
  private(set) var isUnread = false
  /// Whether a writer was at work, and the file is not just the opener's with more at its end, as a log would be.
  let mayBeHalf: Bool
  let text: Rope
  let base: Rope?

  init(
    uri: String, path: FilePath?, charset: Charset?, text: ArraySlice<UInt8>?, base opened: Opening.Base?,
    form: BufferForm, claim: BufferClaim?
  ) throws {
    if let path, ReservedFiles.contains(path) {
      throw RPCError.requestFailed("\(path) is the journal's own file", reason: "io")
    }
    let stamp = path.flatMap(Disk.Stamp.init)
    self.stamp = stamp
    var contents: TextFile?
    do throws(FileError) {
      let known = charset == nil || charset == .utf8 ? nil : text.map(Rope.init)
      if let path { contents = try TextFile(reading: path, as: Decoding(named: charset, like: known)) }
    } catch {
      guard text != nil && (claim?.isModified != false || error.isMissingFile) else { throw error }
      if case .undecodable = error { isUnread = true }
    }
    let isTorn = path.map { Disk.isBeingWritten($0, since: stamp) == true } ?? false
    let onDisk = contents.map { Rope($0.text) }
    if let text, !isTorn { try claim?.requireSameReading(text, as: onDisk, of: path, stamp, form) }
    let usual = onDisk?.usualLineEnding ?? claim?.fileEol
    let adopted = { (given: ArraySlice<UInt8>) throws -> Rope in
      let bytes = try form.converted(given, usual: usual, madeFrom: onDisk ?? Rope())
      return onDisk.flatMap { $0.equals(bytes) ? $0 : nil } ?? Rope(bytes)
    }
    guard let first = try text.map(adopted) ?? onDisk else { throw RPCError.unknownDocument(uri) }
    self.text = first
    base = try opened?.text(adopted)
    let known = base ?? first
    let onlyAdds = text != nil && contents.map { known.equals($0.text.prefix(known.count)) } == true
    mayBeHalf = isTorn && !onlyAdds
    // Without a base of the opener's, any text is a better guess than none.
    if mayBeHalf && text != nil && (base != nil || onDisk?.isEmpty != false) {
      isUnread = true
      contents = nil
    }
    file = contents.flatMap { found in onDisk.map { ($0, found.encoding) } }
  }
}

extension BufferForm {
  /// An opener's text with the line ends of `original`.
  func converted(_ text: ArraySlice<UInt8>, usual: LineEnding?, madeFrom original: Rope) throws -> ArraySlice<UInt8> {
    let result = usual == nil ? text : adopted(text, usual: usual, madeFrom: original)
    guard result.count <= documentSizeLimit else { throw WorkspaceError.documentTooLarge }
    return result
  }
}
