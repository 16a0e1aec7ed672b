/// Which programs have a file open for writing, from their descriptors in `/proc`. Unlike a lease, that disturbs nobody.
///
/// A listing reads every descriptor that the user may see, so it is kept. It answers for each file that has not changed
/// since it began: whoever opened such a file later has not written yet.
package enum Writers {
  private struct Listing {
    /// In milliseconds since 1970.
    let began = Threads.date
    /// By the inode of each local file, whatever name it was opened by: the links to it in `/proc`.
    var links: [UInt64: [FilePath]] = [:]

    init(leavingOut own: FilePath?) {
      let proc: FilePath = "/proc"
      for process in FileSystem.names(in: proc) where Int(process.description) != nil && process != own {
        let folder = proc.appending(process).appending("fd")
        for link in FileSystem.names(in: folder).map(folder.appending) {
          if let file = link.writtenFile { links[file.inode, default: []].append(link) }
        }
      }
    }

    func answers(for file: FileStatus) -> Bool {
      file.changeTime < .milliseconds(began - clockTick) && (began..<began + Dates.minute).contains(Threads.date)
    }
  }

  /// In milliseconds: a file's times lag the clock by less.
  private static let clockTick = 20
  private static let state = Locked<(listing: Listing?, leftOut: FilePath?)>((nil, nil))

  /// For a process that knows its own writes, and may have thousands of descriptors.
  package static func leaveOutThisProcess() { state.withLock { $0.leftOut = FilePath(String(Process.id)) } }

  /// False for another user's file, and for a remote one.
  package static func areInSight(of file: FileStatus, at path: FilePath) -> Bool {
    (file.owner == Process.user || Process.user == 0) && !FileSystem.isRemote(path)
  }

  /// Nil if none is seen, and they may be out of sight.
  ///
  /// - Parameter afresh: whether to find those too that have opened it and not written yet.
  package static func have(_ path: FilePath, afresh: Bool = false) -> Bool? {
    guard !FileSystem.isRemote(path), let file = try? FileStatus(of: path), file.kind == .file else { return nil }
    state.withLock {
      if afresh || $0.listing?.answers(for: file) != true { $0.listing = Listing(leavingOut: $0.leftOut) }
    }
    return stillHave(path) ? true : areInSight(of: file, at: path) ? false : nil
  }

  /// Whether a writer from the last listing still has it open.
  package static func stillHave(_ path: FilePath) -> Bool {
    guard let file = try? FileStatus(of: path), let links = state.withLock({ $0.listing?.links[file.inode] }) else {
      return false
    }
    return links.contains { $0.writtenFile?.isSameFile(as: file) == true }
  }
}

extension FilePath {
  /// For a descriptor's link: its file, if that is local and open for writing. The link's mode says how it was opened.
  fileprivate var writtenFile: FileStatus? {
    guard let path = linkTarget, path.isAbsolute, let link = try? FileStatus(of: self, followingLink: false),
      link.permissions & 0o200 != 0, !FileSystem.isRemote(path)
    else { return nil }
    return try? FileStatus(of: self)
  }
}
