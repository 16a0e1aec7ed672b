import CaretRebase

/// The changes that an editor has reported since the file came to hold a text that it lacks. They may yet turn out to be
/// its own reload of that text, in pieces, and then the document must not have them a second time.
///
///     start ── its changes ──▶ its text ≈ the file's + keys
///     the document ── undo ──▶ without its changes ── keys ──▶ result
///
/// Each text of the file has a possible reload of its own. What the editor reported before is no part of it: a save may have put
/// that typing in the file, and it would then pass for reloaded.
struct PossibleReload: Sendable {
  /// Beyond this size only an editor's text that equals the file's is taken for a reload, which needs no search.
  private static let longestSearched = 2 << 20

  /// An editor's text, explained as a reload.
  struct Reload {
    let candidate: PossibleReload
    /// What was typed besides, as edits of the file's text.
    var keys = EditList()
    /// False if parts of the file's change are still to come.
    var isWhole = true

    /// What the document's text `latest` becomes, now that the editor's changes are known to be this.
    func change(of latest: Rope) -> TextChange {
      guard !keys.isEmpty else { return TextChange(candidate.undo, in: latest) }
      let without = latest.applying(candidate.undo)
      let moved = keys.transformed(over: TextChange(from: candidate.file, to: without.bytes[...]).edits, .left)
      return TextChange(from: latest, to: without.applying(moved).bytes[...])
    }
  }

  let file: Rope
  /// The editor's text before these changes.
  let start: Rope
  /// The edits that take them out of the document's text.
  var undo = EditList()

  /// Nil unless `change` brings the editor nearer to the file, give or take some typing.
  fileprivate func roughReload(endingWith change: TextChange, latest: Rope, lacksTyping: Bool) -> Reload? {
    guard !change.edits.isOneKey, file.count + change.after.count <= 2 * Self.longestSearched else { return nil }
    let text = change.after.bytes[...]
    let unloading = TextChange(from: file, to: start.bytes[...]).edits
    let remaining = TextChange(from: file, to: text).edits
    var reload = Reload(candidate: self)
    for edit in remaining {
      let touched = unloading.touching(edit.range)
      if touched.contains(edit) {
        reload.isWhole = false
        continue
      }
      // Two who type much the same at one place have typed two things.
      guard touched.isEmpty || !lacksTyping else { return nil }
      // Text that only resembles the file's must not take its place, and text that the editor had is not typed anew.
      guard !touched.contains(where: { $0.range.overlaps(edit.range) || edit.isReworking($0) }) else { return nil }
      reload.keys.append(edit.range, text: edit.text)
    }
    // Keys are part of what the editor did, so they write no more than that.
    let own = TextChange(from: start, to: text).edits
    guard reload.keys.size < own.size, reload.keys.visibleCount <= own.visibleCount else { return nil }
    // To erase unsaved typing comes nearer to the file too, but brings nothing that the editor lacked.
    let unsaved = TextChange(from: file, to: latest.applying(undo).bytes[...]).edits
    let isLoaded = { (edit: Edit) in ![remaining, unsaved].contains { $0.touching(edit.range).contains(edit) } }
    // One blank is like another, so a diff may take those of a typed or erased line for the file's.
    let isInDoubt = { [keys = reload.keys] (edit: Edit) in
      keys.meetsLines(of: edit.range, in: file) && edit.isBlank(in: file)
    }
    return unloading.contains { isLoaded($0) && !isInDoubt($0) } ? reload : nil
  }
}

extension [PossibleReload] {
  /// Nil unless `change` brings the editor to one of their files, or to the last of them give or take some typing.
  ///
  /// - Parameters:
  ///   - lacksTyping: whether the editor lacks more than changes on disk.
  ///   - isExtension: whether only a text that equals a file's counts. See `Backlog.receive`.
  func reload(endingWith change: TextChange, latest: Rope, lacksTyping: Bool, isExtension: Bool) -> PossibleReload
    .Reload?
  {
    guard !change.edits.isEmpty else { return nil }
    if let candidate = last(where: { $0.file == change.after }) { return PossibleReload.Reload(candidate: candidate) }
    return isExtension ? nil : last?.roughReload(endingWith: change, latest: latest, lacksTyping: lacksTyping)
  }
}

extension Edit {
  /// Whether its text is that of `earlier` with one stretch added or erased.
  fileprivate func isReworking(_ earlier: Edit) -> Bool {
    guard !text.isEmpty, !earlier.text.isEmpty, !EditList([self]).isOneKey else { return false }
    let head = zip(text, earlier.text).prefix { $0 == $1 }.count
    let tail = zip(text.reversed(), earlier.text.reversed()).prefix { $0 == $1 }.count
    return head + tail >= Swift.min(text.count, earlier.text.count)
  }
}

extension EditList {
  /// The bytes that they remove and insert.
  var size: Int { reduce(0) { $0 + $1.range.count + $1.text.count } }

  /// The bytes that they insert, whitespace aside.
  fileprivate var visibleCount: Int { reduce(0) { $0 + $1.text.visibleCount } }

  /// Whether one press of a key could have made them: a scalar typed or erased, or a new line with its indentation.
  var isOneKey: Bool {
    guard count == 1, let edit = first else { return false }
    guard edit.range.isEmpty else { return edit.text.isEmpty && edit.range.count <= 3 }
    return edit.text.allSatisfy(\.isWhitespace) || edit.text.count == edit.text.first?.scalarLength
  }

  fileprivate func touching(_ range: Range<Int>) -> SubSequence {
    self[partitionPoint { $0.range.upperBound >= range.lowerBound }...].prefix {
      $0.range.lowerBound <= range.upperBound
    }
  }
}
