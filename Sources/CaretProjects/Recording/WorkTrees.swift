import CaretStorage
import CaretSystem

/// The git work trees of a project: its root, and any inside it, such as submodules. Each answers for its own files.
struct WorkTrees {
  var roots: Set<FilePath> = []

  /// Those of `paths` that git ignores. Where git fails, all count as ignored, so that no secret is stored by mistake.
  func ignored(among paths: [FilePath]) -> Set<FilePath> {
    var ignored: Set<FilePath> = []
    for case (let root?, let paths) in Dictionary(grouping: paths, by: root) where ProjectRoot.isWorkTree(root) {
      // The prefix keeps a name that starts with a colon from being read as magic.
      let input = paths.flatMap { path -> [UInt8] in Array("./".utf8) + path.relative(to: root).bytes + [0] }
      guard let answer = Git.run(in: root, ["check-ignore", "--no-index", "--stdin", "-z"], input: input),
        answer.status < 2
      else {
        ignored.formUnion(paths.filter { $0.parent.canonical == $0.parent })
        continue
      }
      ignored.formUnion(answer.output.split(separator: 0).map { root.appending(FilePath(bytes: $0.dropFirst(2))) })
    }
    return ignored
  }

  /// The bytes that git has of those files, by their ids.
  func blobs(of files: [(path: FilePath, content: [UInt8])]) -> [[UInt8]: [UInt8]] {
    var blobs: [[UInt8]: [UInt8]] = [:]
    for case (let root?, let files) in Dictionary(grouping: files, by: { root(of: $0.path) }) {
      let input = files.flatMap { ($0.content.hexadecimal + "\n").utf8 }
      var rest =
        (Git.output(in: root, ["--no-replace-objects", "cat-file", "--batch=%(objectsize)"], input: input) ?? [])[...]
      for file in files {
        guard let end = rest.firstIndex(of: UInt8(ascii: "\n")) else { break }
        let size = UInt32(String(decoding: rest[..<end], as: UTF8.self)).map(Int.init)
        rest = rest[(end + 1)...]
        guard let size else { continue }
        blobs[file.content] = Array(rest.prefix(size))
        rest = rest.dropFirst(size + 1)
      }
    }
    return blobs
  }

  private func root(of path: FilePath) -> FilePath? {
    roots.isEmpty ? nil : path.ancestors.first(where: roots.contains)
  }
}
