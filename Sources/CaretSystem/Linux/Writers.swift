/// Which programs have a file open for writing, from their descriptors in `/proc`. Unlike a lease, that disturbs nobody.
///
/// A listing reads every descriptor that the user may see, so it is kept. It answers for each file that has not changed
/// since it began: whoever opened such a file later has not written yet.
package enum Writers {
  private struct Listing {
    /// In milliseconds since 1970.
    let began = Threads.date
    /// By the path of each file: the links to it in `/proc`.
    var links: [FilePath: [FilePath]] = [:]

    init(leavingOut own: FilePath?) {
      let proc: FilePath = "/proc"
      for process in FileSystem.names(in: proc) where Int(process.description) != nil && process != own {
        let folder = proc.appending(process).appending("fd")
        for link in FileSystem.names(in: folder).map(folder.appending) {
          guard let path = link.linkTarget, path.isAbsolute, link.isOpenForWriting else { continue }
          links[path, default: []].append(link)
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
  package static func have(_ path: FilePath) -> Bool? {
    guard !FileSystem.isRemote(path), let file = try? FileStatus(of: path), file.kind == .file else { return nil }
    state.withLock { if $0.listing?.answers(for: file) != true { $0.listing = Listing(leavingOut: $0.leftOut) } }
    return stillHave(path) ? true : areInSight(of: file, at: path) ? false : nil
  }

  /// Whether a writer from the last listing still has it open.
  package static func stillHave(_ path: FilePath) -> Bool {
    guard case let name = path.canonical, let links = state.withLock({ $0.listing?.links[name] }),
      let file = try? FileStatus(of: path)
    else { return false }
    return links.contains {
      $0.linkTarget == name && $0.isOpenForWriting && (try? FileStatus(of: $0))?.isSameFile(as: file) == true
    }
  }

  /// Finds those too that have opened a file and not written yet.
  package static func listAfresh() { state.withLock { $0.listing = Listing(leavingOut: $0.leftOut) } }
}

extension FilePath {
  /// The mode of a descriptor's link says how it was opened.
  fileprivate var isOpenForWriting: Bool {
    ((try? FileStatus(of: self, followingLink: false))?.permissions ?? 0) & 0o200 != 0
  }
}
