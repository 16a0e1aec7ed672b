import CaretSystem
import CaretText

/// What caretd needs to know of git. It writes nothing in a repository, and runs nothing that one configures.
package enum Git {
  static let name: FilePath = ".git"
  /// Git writes its work tree only while this exists in its folder.
  static let indexLock: FilePath = "index.lock"
  static let headLock: FilePath = "HEAD.lock"

  /// The folder that holds the index of a file's work tree. In a linked work tree or a submodule, `.git` is a file that
  /// names it.
  static func folder(of file: FilePath) -> FilePath? {
    for entry in file.entriesOnTheWay.reversed() {
      let path = entry.folder.appending(name)
      guard let kind = try? FileStatus(of: path).kind else { continue }
      guard kind != .folder else { return path }
      let mark = "gitdir: ".utf8
      guard let line = try? Disk.read(path, limit: { _ in 8192 }), line.starts(with: mark) else { return nil }
      let named = FilePath(bytes: line.dropFirst(mark.count).prefix { !$0.isLineBreak })
      return named.isAbsolute ? named : entry.folder.appending(named)
    }
    return nil
  }

  /// Whether the index has the file.
  static func tracks(_ file: FilePath) -> Bool {
    guard folder(of: file) != nil, let name = file.components.last else { return false }
    let options: [Argument] = ["--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false"]
    return Subprocess.output(of: "git", options + ["-C", file.folder, "ls-files", "--", name])?.isEmpty == false
  }

  /// The file as `HEAD` has it; nil if git cannot say.
  package static func committedText(of file: FilePath, in encoding: FileEncoding) -> ArraySlice<UInt8>? {
    guard let name = file.components.last,
      let bytes = Subprocess.output(
        of: "git", ["-C", file.folder, "cat-file", "blob", FilePath(bytes: "HEAD:./".utf8 + name.bytes)])
    else { return nil }
    return try? TextFile(decoding: bytes, as: Decoding(named: encoding.charset)).text
  }
}
