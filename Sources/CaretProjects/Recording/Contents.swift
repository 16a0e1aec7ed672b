import CaretRebase
import CaretStorage
import CaretSystem

/// The bytes of a project's files, for one piece of work: those that it has come by, and else the journal's.
package final class Contents {
  /// No larger file is recorded.
  static let sizeLimit = 16 << 20

  private let journal: Journal?
  private(set) var held: [[UInt8]: [UInt8]] = [:]
  private var charsets: [FilePath: Charset?] = [:]

  package init(in journal: Journal?) { self.journal = journal }

  /// Gives their id.
  @discardableResult package func hold(_ bytes: [UInt8], as id: [UInt8]? = nil) -> [UInt8] {
    let id = id ?? bytes.gitBlobID
    held[id] = bytes
    return id
  }

  /// Nil for nothing, a folder, and what was not recorded.
  package func bytes(of version: FileVersion?) -> [UInt8]? {
    guard let version, version.hasContent else { return nil }
    return held[version.content] ?? (try? journal?.read { try $0.content(version.content) } ?? nil)
  }

  /// Nil unless it is a text file. The encoding is the one that the file's last opener named, if any.
  package func text(of version: FileVersion?, at path: FilePath) -> TextFile? {
    guard version?.kind == .file, let bytes = bytes(of: version) else { return nil }
    let charset = charsets[path] ?? (try? journal?.read { try $0.namedCharset(of: path) } ?? nil)
    charsets[path] = .some(charset)
    return try? TextFile(decoding: bytes, as: Decoding(named: charset))
  }

  /// A missing file counts as an empty text. Nil if a side is no text.
  package func change(from before: FileVersion?, to after: FileVersion?, at path: FilePath) -> TextChange? {
    let side = { (version: FileVersion?) in version == nil ? [] : self.text(of: version, at: path)?.text }
    guard let old = side(before), let new = side(after) else { return nil }
    return TextChange(from: Rope(old), to: new)
  }

  /// The step with its counts of lines.
  func counted(_ step: Step) -> Step {
    var step = step
    let lines = change(from: step.before, to: step.after, at: step.path).map { LineDiff($0) }
    (step.added, step.removed) = (lines?.addedCount ?? 0, lines?.removedCount ?? 0)
    return step
  }
}
