import CaretRebase
import CaretStorage
import CaretSystem

/// What taking back a turn is to do to one file or folder.
package struct Reversal: Sendable {
  /// Why some or all of it stays.
  package enum Obstacle: Equatable, Sendable {
    /// Somebody has changed the same lines since, or the file as a whole.
    case conflict
    case uncertain
    case unrecorded(FileVersion.Omission)
    /// It would go, but an editor has typing in it.
    case unsaved
    /// Something else stands at its path, or where a folder above it was.
    case blocked
    /// It was written while it was being taken back, or the system refused.
    case failed(String)
  }

  /// Where it is now.
  package let path: FilePath
  /// Where it is to be.
  package var destination: FilePath
  package let present: FileVersion?
  package var target: FileVersion?
  package var obstacle: Obstacle?
  /// The merges that had conflicts.
  package var conflicts: [Merge] = []

  package var changesNothing: Bool { present == target && destination == path }
  package var isFolder: Bool { present.asFile == nil && target.asFile == nil }

  /// - Parameters:
  ///   - path: where the file is, if it was renamed after the turn.
  ///   - isSure: whether to take back steps whose writer is uncertain too.
  init(of file: TurnFile, at path: FilePath, present: FileVersion?, isSure: Bool, _ contents: Contents) {
    (self.path, self.present, target) = (path, present, present)
    let steps = file.steps.filter { isSure || $0.turns.count <= 1 }
    obstacle = steps.count < file.steps.count ? .uncertain : nil
    destination = obstacle == nil && path == file.path && present != nil ? file.from ?? path : path
    for step in Self.joined(steps).reversed() {
      let merge = VersionMerge(from: step.after, to: step.before, into: target, at: path, contents)
      target = merge.result
      if merge.hasConflict { obstacle = .conflict }
      if let lines = merge.lines, merge.hasConflict { conflicts.append(lines) }
    }
    // Only a name or a mode can change without the bytes. Bytes that are not stored must not be destroyed either.
    let sides = target?.content == present?.content ? [] : [target, present].compactMap(\.asFile)
    if let lacking = sides.first(where: { contents.bytes(of: $0) == nil }) {
      leave(.unrecorded(lacking.omission ?? .lost))
    }
    if obstacle == .conflict, let omission = file.omission ?? present?.omission { obstacle = .unrecorded(omission) }
  }

  mutating func leave(_ obstacle: Obstacle) {
    (destination, target, conflicts, self.obstacle) = (path, present, [], obstacle)
  }

  /// Steps with nothing between them are taken back at once, so that others' edits of a passing text do not conflict.
  private static func joined(_ steps: [Step]) -> [Step] {
    steps.reduce(into: []) { joined, step in
      if let last = joined.last, last.after == step.before {
        joined[joined.count - 1].after = step.after
      } else {
        joined.append(step)
      }
    }
  }
}
