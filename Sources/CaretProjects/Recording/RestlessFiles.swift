import CaretStorage
import CaretSystem

/// Files that nobody claims and that change again and again, such as logs. Each is read seldom, and keeps one step.
struct RestlessFiles {
  private struct Streak {
    var count = 0
    /// When it is to be read again.
    var due = 0
    var size = 0
    /// Set while it has only been appended to.
    var inode: UInt64?
  }

  /// A file is restless from this many changes on, each within `memory` milliseconds of the last one's rest.
  private static let leastChanges = 5
  private static let memory = 30_000

  private var streaks: [FilePath: Streak] = [:]

  func contains(_ path: FilePath) -> Bool { streaks[path]?.count ?? 0 >= Self.leastChanges }

  /// Nil if it may be read now.
  func due(of path: FilePath, now: Int) -> Int? { streaks[path].flatMap { $0.due > now ? $0.due : nil } }

  /// Whether it goes on as a log does, so that the command which is running has nothing to do with that.
  func isGrowingLog(_ path: FilePath) -> Bool {
    guard contains(path), let streak = streaks[path], let status = try? FileStatus(of: path, followingLink: false)
    else {
      return false
    }
    return status.inode == streak.inode && status.size >= streak.size
  }

  mutating func note(_ path: FilePath, _ status: FileStatus, isAppended: Bool, now: Int) {
    var streak = streaks[path] ?? Streak(inode: status.inode)
    streak.count += 1
    streak.size = status.size
    streak.due = now + (streak.count < Self.leastChanges ? 0 : 10_000 + min(status.size, Contents.sizeLimit) / 16)
    // What is committed is somebody's work, and no log.
    if !isAppended || (streak.count == Self.leastChanges && Git.tracks(path)) { streak.inode = nil }
    streaks[path] = streak
  }

  mutating func forget(_ path: FilePath) { streaks[path] = nil }

  mutating func expire(now: Int) { streaks = streaks.filter { $0.value.due + Self.memory > now } }
}
