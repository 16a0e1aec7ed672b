import CaretStorage
import CaretSystem

/// Says which paths of a project may have changed, and whether git was at work then.
final class FolderWatches {
  /// Nil once watching has been given up.
  private var inotify: Inotify?
  private var folders: [Int32: FilePath] = [:]
  private var watches: [FilePath: Int32] = [:]
  /// For each repository: whether git holds its index's lock.
  private var locks: [Int32: Bool] = [:]
  /// For each path: whether git wrote it last.
  var changed: [FilePath: Bool] = [:]
  /// For each path that something was renamed to: its first name.
  var origins: [FilePath: FilePath] = [:]
  private var leaving: (cookie: UInt32, path: FilePath)?
  /// Set when events were lost.
  var hasOverflowed = false
  /// Why it was given up.
  private(set) var fault: String?

  init() {
    do { inotify = try Inotify() } catch { fault = error.description }
  }

  deinit { inotify?.descriptor.close() }

  var descriptor: Descriptor? { inotify?.descriptor }
  var isGitAtWork: Bool { locks.values.contains(true) }

  func giveUp(because reason: String) {
    inotify.take()?.descriptor.close()
    (folders, watches, locks) = ([:], [:], [:])
    fault = fault ?? reason
  }

  /// Call it before the folder is listed. One that was renamed keeps its watch.
  func add(_ folder: FilePath) {
    do {
      guard let watch = try inotify?.watchAll(in: folder) else { return }
      if let other = watches.updateValue(watch, forKey: folder), other != watch, folders[other] == folder { end(other) }
      folders[watch] = folder
    } catch {
      if error.isOutOfRoom { giveUp(because: "the system's limit on watches (fs.inotify.max_user_watches) is reached") }
    }
  }

  func remove(_ folder: FilePath) {
    if let watch = watches.removeValue(forKey: folder), folders[watch] == folder { end(watch) }
  }

  func add(repositoryOf root: FilePath) {
    guard let folder = Git.folder(of: root.appending(Git.name)), let watch = try? inotify?.watch(folder, writes: false)
    else { return }
    locks[watch] = locks[watch] ?? false
  }

  /// Takes the events so far. It says whether any mattered.
  func read(skipping isSkipped: (FilePath, Inotify.Change) -> Bool) -> Bool {
    var hasNews = false
    // A writer that never rests must not keep it here.
    for _ in 0..<64 {
      guard let events = inotify?.events(), !events.isEmpty else { break }
      for event in events {
        if event.change == .overflow {
          (hasOverflowed, hasNews) = (true, true)
          locks = locks.mapValues { _ in false }
        } else if locks[event.watch] != nil {
          if event.name == Git.indexLock { locks[event.watch] = event.change == .created }
        } else if !event.name.bytes.isEmpty, let path = folders[event.watch]?.appending(event.name),
          !isSkipped(path, event.change)
        {
          changed[path] = isGitAtWork
          hasNews = true
          if event.change == .movedIn, let leaving, leaving.cookie == event.cookie {
            origins[path] = origins.removeValue(forKey: leaving.path) ?? leaving.path
          } else if event.cookie != 0 {
            leaving = (event.cookie, path)
          }
        }
      }
    }
    return hasNews
  }

  private func end(_ watch: Int32) {
    inotify?.unwatch(watch)
    folders[watch] = nil
  }
}
