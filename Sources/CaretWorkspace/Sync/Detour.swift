import CaretRebase

/// The changes that an editor has reported while it lacked a change on disk. They may yet turn out to be its own
/// reload of that file, in pieces, and then the document must not have them a second time.
///
///     start ── its changes ──▶ its text ≈ the file's + keys
///     the document ── undo ──▶ without its changes ── keys ──▶ result
struct Detour: Sendable {
  /// Beyond this size only an editor's text that equals the file's is taken for a reload, which needs no search.
  private static let longestSearched = 2 << 20

  /// An editor's text, explained as a reload.
  struct Reload {
    let file: Rope
    /// What was typed besides, as edits of `file`.
    var keys = EditList()
    /// False if parts of the file's change are still to come.
    var isWhole = true
  }

  /// The editor's text before these changes.
  let start: Rope
  /// The edits that take them out of the document's text.
  var undo = EditList()

  /// Nil unless `change` brings the editor to one of `files`, or to the last of them give or take some typing.
  func reload(endingWith change: TextChange, among files: [Rope]) -> Reload? {
    guard !change.edits.isEmpty else { return nil }
    if let file = files.last(where: { $0 == change.after }) { return Reload(file: file) }
    guard let file = files.last, !change.edits.isOneKey, file.count + change.after.count <= 2 * Self.longestSearched
    else { return nil }
    let text = change.after.bytes[...]
    let unloading = TextChange(from: file, to: start.bytes[...]).edits
    var reload = Reload(file: file)
    for edit in TextChange(from: file, to: text).edits {
      let index = unloading.partitionPoint { $0.range.upperBound >= edit.range.lowerBound }
      let touched = unloading[index...].prefix { $0.range.lowerBound <= edit.range.upperBound }
      if touched.contains(edit) {
        reload.isWhole = false
        continue
      }
      // Text that only resembles the file's must not take its place.
      guard !touched.contains(where: { $0.range.overlaps(edit.range) }) else { return nil }
      reload.keys.append(edit.range, text: edit.text)
    }
    return reload.keys.size < TextChange(from: start, to: text).edits.size ? reload : nil
  }

  /// What the document's text `latest` becomes, now that the editor's changes are known to be that reload.
  func change(of latest: Rope, for reload: Reload) -> TextChange {
    let without = latest.applying(undo)
    guard !reload.keys.isEmpty else { return TextChange(undo, in: latest) }
    let keys = reload.keys.transformed(over: TextChange(from: reload.file, to: without.bytes[...]).edits, .left)
    return TextChange(from: latest, to: without.applying(keys).bytes[...])
  }
}

extension EditList {
  /// The bytes that they remove and insert.
  var size: Int { reduce(0) { $0 + $1.range.count + $1.text.count } }

  /// Whether one press of a key could have made them: a scalar typed or erased, or a new line with its indentation.
  var isOneKey: Bool {
    guard count == 1, let edit = first else { return false }
    guard edit.range.isEmpty else { return edit.text.isEmpty && edit.range.count <= 3 }
    return edit.text.allSatisfy(\.isWhitespace) || edit.text.count == edit.text.first?.scalarLength
  }
}
