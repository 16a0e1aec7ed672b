import CaretSystem

/// Which project a file or a folder is in.
package enum ProjectRoot {
  /// The nearest folder that is one of the `known` roots or a git work tree. `path` must be canonical.
  package static func of(_ path: FilePath, known: Set<FilePath>) -> FilePath? {
    ([path] + path.ancestors).first { known.contains($0) || (isWorkTree($0) && !holdsHome($0)) }
  }

  /// Such a folder is a project only if the user has asked for that.
  package static func holdsHome(_ folder: FilePath) -> Bool {
    folder == .root || Process.path(inVariable: "HOME")?.canonical.isInside(folder) == true
  }

  package static func isWorkTree(_ folder: FilePath) -> Bool {
    let entry = folder.appending(Git.name)
    return (try? FileStatus(of: entry).kind) == .file || Disk.Stamp(entry.appending("HEAD")) != nil
  }
}
