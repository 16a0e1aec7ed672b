import CaretSystem
import CaretText

/// What caretd needs to know of git. It writes nothing in a repository, and runs nothing that one configures.
package enum Git {
  package static let name: FilePath = ".git"
  /// Git writes its work tree only while this exists in its folder.
  package static let indexLock: FilePath = "index.lock"
  static let headLock: FilePath = "HEAD.lock"

  /// They point every git command at one repository. A daemon inherits them from an editor that git has started.
  package static let localVariables = [
    "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
  ]

  /// Nil if git did not start. With no protocol, a partial clone fetches nothing.
  package static func run(in folder: FilePath, _ arguments: [Argument], input: [UInt8] = []) -> (
    status: Int32, output: [UInt8]
  )? {
    let options: [Argument] = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"]
    return Subprocess.run("git", options + ["-C", folder] + arguments, input: input)
  }

  /// What it printed; nil if it failed.
  package static func output(in folder: FilePath, _ arguments: [Argument], input: [UInt8] = []) -> [UInt8]? {
    run(in: folder, arguments, input: input).flatMap { $0.status == 0 ? $0.output : nil }
  }

  /// The folder that holds the index of a file's work tree. In a linked work tree or a submodule, `.git` is a file that
  /// names it.
  package static func folder(of file: FilePath) -> FilePath? {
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
  package static func tracks(_ file: FilePath) -> Bool {
    guard folder(of: file) != nil, let name = file.components.last else { return false }
    return output(in: file.folder, ["--literal-pathspecs", "ls-files", "--", name])?.isEmpty == false
  }

  /// The file as `HEAD` has it; nil if git cannot say.
  package static func committedText(of file: FilePath, in encoding: FileEncoding) -> ArraySlice<UInt8>? {
    guard let name = file.components.last,
      let bytes = output(in: file.folder, ["cat-file", "blob", FilePath(bytes: "HEAD:./".utf8 + name.bytes)])
    else { return nil }
    return try? TextFile(decoding: bytes, as: Decoding(named: encoding.charset)).text
  }
}
