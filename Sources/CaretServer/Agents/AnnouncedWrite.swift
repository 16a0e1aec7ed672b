import CaretRPC
import CaretRebase
import CaretWorkspace

/// A write that an agent's own tool is about to make. It may wait long for permission, or never come, so it is known by
/// what it leaves in the file and not by when.
final class AnnouncedWrite {
  /// Its texts have LF line ends.
  enum Content: Sendable {
    /// A whole text, and the file as the agent knew it.
    case whole(ArraySlice<UInt8>, base: Rope?)
    /// A replacement in whatever the file holds by then.
    case part(old: ArraySlice<UInt8>, new: ArraySlice<UInt8>)
  }

  /// What came of it.
  struct Landing: Sendable {
    /// The file before and after.
    let before: Rope
    let after: Rope
    /// The document afterwards, in which the conflicts lie.
    let result: Rope
    let conflicts: [Merge.Conflict]

    /// It took the file from `before` to what the document now knows it to hold.
    init(from before: Rope?, in document: Document, conflicts: [Merge.Conflict]) {
      self.before = before ?? Rope()
      after = document.saved?.text ?? Rope()
      result = document.text
      self.conflicts = conflicts
    }
  }

  let session: String
  let content: Content
  let author: Author
  var landing: Landing?

  init(_ content: Content, by author: Author, session: String) {
    self.content = content
    self.author = author
    self.session = session
  }
}

extension Document {
  /// What to do about the file now holding `text`, and which of the `announced` writes left that there, if any did.
  func fileChanged(to text: ArraySlice<UInt8>, announced: [AnnouncedWrite.Content]) -> (FileChange?, writer: Int?) {
    let writer = announced.lastIndex { $0.gives(text, from: saved?.text ?? Rope()) }
    return (fileChanged(to: text, from: writer.flatMap { announced[$0].base(in: self) }), writer)
  }
}

extension AnnouncedWrite.Content {
  /// What to merge it from; nil if that is the file as it was.
  fileprivate func base(in document: Document) -> Snapshot? {
    guard case .whole(_, let base?) = self, base != document.saved?.text else { return nil }
    return document.base(base.bytes[...])
  }

  /// Whether it is what took the file from `saved` to `text`.
  fileprivate func gives(_ text: ArraySlice<UInt8>, from saved: Rope) -> Bool {
    switch self {
    case .whole(let whole, _): return LineEnding.lf.applied(to: text) == whole
    case .part(let old, let new):
      let before = saved.bytes[...]
      let same = text.withUnsafeBufferPointer { text in
        before.withUnsafeBufferPointer { ByteScan.commonPrefix($0, text) }
      }
      // Twice their length, since the file may have CRLF.
      let reach = 2 * (old.count + new.count) + 256
      let near = { (bytes: ArraySlice<UInt8>) in
        LineEnding.lf.applied(to: bytes.dropFirst(max(0, same - reach)).prefix(2 * reach))
      }
      return (old.isEmpty || near(before).firstRange(of: old) != nil)
        && (new.isEmpty || near(text).firstRange(of: new) != nil)
    }
  }
}

/// The announced writes of one file: the latest of each agent.
struct AnnouncedWrites {
  /// Beyond this many, the oldest is forgotten.
  private static let limit = 8

  private var writes: [AnnouncedWrite] = []

  mutating func add(_ write: AnnouncedWrite) {
    writes = writes.filter { $0.session != write.session }.suffix(Self.limit - 1) + [write]
  }

  mutating func remove(of session: String) -> AnnouncedWrite? {
    writes.firstIndex { $0.session == session }.map { writes.remove(at: $0) }
  }

  /// Those that have yet to be seen in the file, oldest first.
  var pending: [AnnouncedWrite] { writes.filter { $0.landing == nil } }
}
