import Glibc

/// Tells what happens to the entries of watched folders.
package struct Inotify: Sendable {
  package enum Change {
    /// Only the watch of a file reports these two: it was opened, and a reader closed it.
    case opened, read
    /// A writer has the file open.
    case writing
    /// Its writer closed it.
    case written
    case created
    case movedIn
    /// The entry went, or the folder itself if `name` has no bytes.
    case removed
    /// Events were lost, so anything may have happened.
    case overflow
  }

  package struct Event {
    package var watch: Int32
    package var name: FilePath
    package var change: Change
    /// The same for both halves of a rename, and else 0.
    package var cookie: UInt32 = 0

    package init(watch: Int32, name: FilePath, change: Change) {
      self.watch = watch
      self.name = name
      self.change = change
    }
  }

  package let descriptor: Descriptor

  package init() throws(SystemError) {
    descriptor = try Descriptor(inotify_init1(Int32(IN_NONBLOCK)), orFailTo: "watch files")
  }

  /// Watching a folder again gives the same number. Without `writes`, only entries that come and go are reported.
  package func watch(_ folder: FilePath, writes: Bool) throws(SystemError) -> Int32 {
    let entries = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_ONLYDIR | IN_MASK_ADD | IN_EXCL_UNLINK
    let watch = inotify_add_watch(
      descriptor.number, folder.cString, UInt32(entries | (writes ? IN_MODIFY | IN_CLOSE_WRITE : 0)))
    guard watch >= 0 else { throw SystemError("watch \(folder)") }
    return watch
  }

  /// Reports every change of an entry, that of its mode too, and never goes through a link.
  package func watchAll(in folder: FilePath) throws(SystemError) -> Int32 {
    let entries = IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_ONLYDIR | IN_DONT_FOLLOW | IN_EXCL_UNLINK
    let watch = inotify_add_watch(
      descriptor.number, folder.cString, UInt32(entries | IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB))
    guard watch >= 0 else { throw SystemError("watch \(folder)") }
    return watch
  }

  /// Reports the uses of one file, by whichever name or mount they come. Its events have no `name`.
  package func watch(file: FilePath) -> Int32? {
    guard (try? FileStatus(of: file))?.kind == .file else { return nil }
    let uses = IN_OPEN | IN_MODIFY | IN_CLOSE_WRITE | IN_CLOSE_NOWRITE
    let watch = inotify_add_watch(descriptor.number, file.cString, UInt32(uses | IN_MASK_ADD))
    return watch >= 0 ? watch : nil
  }

  package func unwatch(_ watch: Int32) { inotify_rm_watch(descriptor.number, watch) }

  /// What has happened since the last call, as far as one read holds it.
  package func events() -> [Event] {
    withUnsafeTemporaryAllocation(byteCount: 64 << 10, alignment: 8) { room in
      let count = (try? descriptor.read(into: room)) ?? 0
      var events: [Event] = []
      var offset = 0
      while offset < count {
        let header = room.loadUnaligned(fromByteOffset: offset, as: inotify_event.self)
        let start = offset + MemoryLayout<inotify_event>.size
        offset = start + Int(header.len)
        let name = FilePath(bytes: room[start..<offset].prefix { $0 != 0 })
        events.append(Event(watch: header.wd, name: name, change: Self.change(Int32(truncatingIfNeeded: header.mask))))
        events[events.count - 1].cookie = header.cookie
      }
      return events
    }
  }

  private static func change(_ mask: Int32) -> Change {
    let changes: [(Int32, Change)] = [
      (IN_MODIFY, .writing), (IN_CLOSE_WRITE, .written), (IN_CREATE, .created), (IN_MOVED_TO, .movedIn),
      (IN_Q_OVERFLOW, .overflow), (IN_OPEN, .opened), (IN_CLOSE_NOWRITE, .read),
    ]
    return changes.first { mask & $0.0 != 0 }?.1 ?? .removed
  }
}
