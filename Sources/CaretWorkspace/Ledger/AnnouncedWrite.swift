import CaretRebase

/// A write that an agent's own tool is about to make. It may wait long for permission, or never come, so it is known by
/// what it leaves in the file and not by when.
package struct AnnouncedWrite: Sendable {
  /// Its texts have LF line ends.
  package enum Content: Sendable {
    /// A whole text, and the file as the agent knew it.
    case whole(ArraySlice<UInt8>, base: Rope?)
    /// A replacement in whatever the file holds by then.
    case part(old: ArraySlice<UInt8>, new: ArraySlice<UInt8>)
  }

  /// What came of it.
  package struct Landing: Sendable {
    /// Whose write it was.
    package let author: Author
    /// The file before and after.
    package let before: Rope
    package let after: Rope
    /// The document afterwards, in which the conflicts lie.
    package let result: Rope
    package let conflicts: [Merge.Conflict]

    /// A text that the agent knows, with this change in it. If the change stands on what came between, the agent has
    /// seen that.
    package static func applying(from before: Rope, to after: Rope, in known: Rope) -> Rope {
      guard known != before else { return after }
      let merge = Merge(
        TextChange(from: before, to: after.bytes[...]), into: known,
        editedBy: edits(from: before, to: known, known: nil))
      return merge.conflicts.isEmpty ? merge.change.after : after
    }
  }

  /// How many bytes beside a replacement are searched for it.
  private static let slack = 256

  package let content: Content
  package let author: Author

  package init(_ content: Content, by author: Author) {
    self.content = content
    self.author = author
  }

  /// Whether it is what took the file from `saved` to `text`.
  fileprivate func gives(_ text: ArraySlice<UInt8>, from saved: Rope) -> Bool {
    switch content {
    case .whole(let whole, _): return LineEnding.lf.applied(to: text) == whole
    case .part(let old, let new):
      let before = saved.bytes[...]
      let same = text.withUnsafeBufferPointer { text in
        before.withUnsafeBufferPointer { ByteScan.commonPrefix($0, text) }
      }
      // Twice their length, since the file may have CRLF.
      let reach = 2 * (old.count + new.count) + Self.slack
      let near = { (bytes: ArraySlice<UInt8>) in bytes.dropFirst(max(0, same - reach)).prefix(2 * reach).wording }
      let (removed, added) = (old.wording, new.wording)
      let has = { (text: [UInt8], part: [UInt8]) in part.isEmpty || text.firstRange(of: part) != nil }
      // A tool that writes a notebook may lay all of it out anew.
      return has(near(before), removed) && has(near(text), added)
        || old.isEmpty && has(text.wording, added) && !has(before.wording, added)
    }
  }
}

extension Document {
  /// What to do about the file now holding `text`, which git or one of the `announced` writes may have left there.
  package func fileChanged(to text: ArraySlice<UInt8>, isByGit: Bool, announced: [AnnouncedWrite])
    -> (change: FileChange?, events: [Event])
  {
    guard !isByGit else { return fileChanged(to: text, parent: .git, by: .git) }
    let write = announced.last { $0.gives(text, from: saved?.text ?? Rope()) }
    guard case .whole(_, let known?) = write?.content else { return fileChanged(to: text, by: write?.author) }
    return fileChanged(to: text, parent: .declared(base(known.bytes[...])), by: write?.author)
  }

  /// Commits a change on disk. If an agent made it, the value says what came of that.
  package func land(_ prepared: FileChange.Prepared) throws(WorkspaceError) -> (
    value: AnnouncedWrite.Landing?, events: [Event]
  ) {
    let before = saved?.text ?? Rope()
    let (conflicts, events) = try commit(prepared)
    let landing = prepared.author.map {
      AnnouncedWrite.Landing(
        author: $0, before: before, after: prepared.replacement.incoming, result: text, conflicts: conflicts)
    }
    return (landing, events)
  }
}

extension ArraySlice<UInt8> {
  /// Its ASCII letters and digits, but for those after a backslash. Tools match blanks and quotes loosely, and a notebook
  /// has its code in JSON strings.
  fileprivate var wording: [UInt8] {
    indices.filter {
      self[$0] < 0x80 && self[$0].isWordByte && ($0 == startIndex || self[$0 - 1] != UInt8(ascii: "\\"))
    }.map { self[$0] }
  }
}
