import CaretRebase
import CaretStorage
import CaretSystem

/// One change of a file, made again on a version that others may have changed since. Undo makes each step backwards.
struct VersionMerge {
  /// Where the two disagree, it is as the present version has it.
  private(set) var result: FileVersion?
  private(set) var hasConflict = false
  /// Set if lines were merged.
  private(set) var lines: Merge?

  init(
    from base: FileVersion?, to incoming: FileVersion?, into present: FileVersion?, at path: FilePath,
    _ contents: Contents
  ) {
    result = present == base ? incoming : present
    guard present != base && present != incoming else { return }
    guard let base, let incoming, var merged = present, base.kind == merged.kind, incoming.kind == merged.kind else {
      // A folder's mode is no reason to keep it, or to make it again.
      let areFolders = (base ?? incoming)?.kind == .folder && present?.kind == .folder
      if areFolders && base?.kind == .folder { result = incoming }
      hasConflict = !areFolders
      return
    }
    // Each bit of the mode is a change of its own.
    let flipped = base.permissions ^ incoming.permissions
    merged.permissions = merged.permissions & ~flipped | incoming.permissions & flipped
    if merged.content == base.content {
      (merged.content, merged.omission) = (incoming.content, incoming.omission)
    } else if base.content != incoming.content && merged.content != incoming.content {
      let texts = [base, incoming, merged].compactMap { contents.text(of: $0, at: path) }
      if texts.count == 3,
        case let merge = Merge(Rope(texts[1].text), into: Rope(texts[2].text), from: Rope(texts[0].text)),
        let bytes = try? texts[texts[2].encoding == texts[0].encoding ? 1 : 2].encoding.bytes(of: merge.change.after)
      {
        merged.content = contents.hold(bytes)
        (lines, hasConflict) = (merge, !merge.conflicts.isEmpty)
      } else {
        hasConflict = true
      }
    }
    result = merged
  }
}

extension TurnFile {
  /// The file as the turn alone would have left it, without what others did between its steps.
  package func ownResult(_ contents: Contents) -> FileVersion? {
    steps.reduce(before) { result, step in
      let merge = VersionMerge(from: step.before, to: step.after, into: result, at: path, contents)
      return merge.hasConflict ? step.after : merge.result
    }
  }
}
