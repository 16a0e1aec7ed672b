import Glibc

/// Where the user's daemon is when no socket is named. Programs that cron, ssh or an agent's sandbox start often lack
/// $XDG_RUNTIME_DIR, and must still meet the daemon of those that have it.
package struct SocketPlaces {
  /// The folder in $XDG_RUNTIME_DIR, if that is set.
  package var announced: FilePath?
  /// The folder in the place that $XDG_RUNTIME_DIR usually names, if there is such a place.
  package var usual: FilePath?
  package var fallback: FilePath
  /// A link in the home folder, by which a daemon says where it is.
  package var signpost: FilePath?

  package init(announced: FilePath?, usual: FilePath?, fallback: FilePath, signpost: FilePath?) {
    self.announced = announced
    self.usual = usual
    self.fallback = fallback
    self.signpost = signpost
  }

  /// Those of this process.
  init() {
    let runtime = FilePath("/run/user/\(Process.user)")
    self.init(
      announced: Process.path(inVariable: "XDG_RUNTIME_DIR")?.absolute.appending("caretd"),
      usual: (try? FileStatus(of: runtime))?.owner == Process.user ? runtime.appending("caretd") : nil,
      fallback: FilePath("/tmp/caretd-\(Process.user)"),
      signpost: Process.path(inVariable: "HOME")?.appending(".cache/caretd").appending(Process.hostName))
  }

  /// The folder in which a new daemon listens.
  var home: FilePath { announced ?? usual ?? fallback }
  var own: FilePath { home.appending("socket") }

  /// The socket that `isServed`, or else the one for a new daemon, whose folder is made.
  package func socket(where isServed: (FilePath) -> Bool) throws(SystemError) -> FilePath {
    let lastResort = fallback.appending("socket")
    let posted = signpost?.resolved
    // Another $XDG_RUNTIME_DIR is a wish for another daemon.
    let candidates = announced == nil ? [posted, own, lastResort] : [own, posted == lastResort ? posted : nil]
    if let served = candidates.compactMap({ $0 }).first(where: isServed) { return served }
    try FileSystem.makePrivateFolder(home)
    return own
  }

  /// Points the signpost at `socket`, if that is the default one. Without a home folder that can be written, the
  /// daemon is still found in the usual places.
  package func post(_ socket: FilePath) {
    guard socket == own, let signpost else { return }
    for folder in [FilePath(bytes: signpost.folder.bytes.dropLast()).folder, signpost.folder] {
      mkdir(folder.cString, 0o700)
    }
    FileSystem.removeFile(signpost)
    symlink(socket.cString, signpost.cString)
  }
}
