import CaretStorage
import CaretSystem

/// Compares a part of the disk with a `FileTree`, a level at a time, and reads no file. The first checkpoint, a batch
/// of events and the scan after a time with no daemon are all one of these.
struct Survey {
  /// A path that may differ from what is known of it.
  struct Finding {
    let path: FilePath
    /// Nil if it has gone.
    let status: FileStatus?
    /// Whether it only enters or leaves the project's sight, and so is nobody's change.
    var isQuiet = false
    var isIgnored = false
    var wasIgnored = false
  }

  /// Past this many files and folders, a project is scanned instead of watched.
  static let mostWatched = 200_000
  /// Past this many, new ones are not recorded.
  static let mostRecorded = 1_000_000

  private(set) var findings: [Finding] = []
  private(set) var workTrees: WorkTrees
  /// Only a survey of everything reads it.
  private(set) var index = GitIndex()
  private(set) var isCutShort = false

  private let root: FilePath
  private let tree: FileTree
  private let watches: FolderWatches
  private let journalFolder: FilePath
  /// Whether git is asked again about each file that it does not track.
  private var isWhole = false
  /// Whether a file that is recorded stays so although git now ignores it.
  var keepsKnown = false
  private var newCount = 0

  init(root: FilePath, tree: FileTree, workTrees: WorkTrees, watches: FolderWatches, journalFolder: FilePath) {
    (self.root, self.tree, self.workTrees, self.watches, self.journalFolder) = (
      root, tree, workTrees, watches, journalFolder
    )
  }

  /// Whether a project never looks at an entry of that name.
  static func passesOver(_ name: FilePath) -> Bool {
    name == Git.name || name.bytes.starts(with: Disk.temporaryPrefix.utf8) || isEditorsOwn(name)
  }

  /// A swap, lock or autosave file of Vim's or Emacs's. It changes while somebody types, whoever has the turn.
  private static func isEditorsOwn(_ name: FilePath) -> Bool {
    guard name.bytes.first == UInt8(ascii: ".") || name.bytes.first == UInt8(ascii: "#") else { return false }
    return [".*.sw[n-p]", ".#*", "#*#"].contains(where: name.matches)
  }

  mutating func visitAll(isFirst: Bool) throws {
    (isWhole, workTrees) = (true, WorkTrees())
    guard (try? FileStatus(of: root, followingLink: false).kind) == .folder else { return leave(root, quietly: false) }
    try visit(level: enter(root).map { ($0, isFirst) })
  }

  /// With all that lies under them.
  mutating func visit(_ paths: Set<FilePath>) throws {
    let tops = paths.filter { path in
      (path.parent == root || tree[path.parent]?.version?.kind == .folder)
        && !path.ancestors.contains(where: paths.contains)
    }
    try visit(level: tops.sorted().map { ($0, false) })
  }

  private mutating func visit(level first: [(path: FilePath, isQuiet: Bool)]) throws {
    var level = first
    while !level.isEmpty {
      var present: [(path: FilePath, isQuiet: Bool, status: FileStatus, known: KnownFile?, isAsked: Bool)] = []
      for (path, isQuiet) in level where path != journalFolder {
        let known = tree[path]
        do {
          let status = try FileStatus(of: path, followingLink: false)
          guard status.versionKind != nil else {
            noteGone(path, known)
            continue
          }
          let isTracked = status.kind == .folder ? index.folders.contains(path) : index.entries[path] != nil
          present.append(
            (path, isQuiet, status, known, !isTracked && ((isWhole && !keepsKnown) || known?.version == nil)))
        } catch {
          if error.isMissingFile { noteGone(path, known) }
        }
      }
      let ignored = workTrees.ignored(among: present.filter(\.isAsked).map(\.path))
      level = []
      for (path, inherited, status, known, _) in present {
        let wasIgnored = known != nil && known?.version == nil
        if ignored.contains(path) {
          if !wasIgnored {
            leave(path, quietly: true)
            findings.append(Finding(path: path, status: status, isQuiet: true, isIgnored: true))
          }
          continue
        }
        guard known != nil || admitsNew() else { continue }
        let isQuiet = inherited || wasIgnored
        if known?.isCurrent(status) != true {
          findings.append(Finding(path: path, status: status, isQuiet: isQuiet, wasIgnored: wasIgnored))
        }
        if status.kind == .folder {
          level += try enter(path).map { ($0, isQuiet) }
        } else if known?.version?.kind == .folder {
          leave(path, quietly: false)
        }
      }
    }
  }

  /// Watches a folder, and gives all that it holds or held.
  private mutating func enter(_ folder: FilePath) throws -> [FilePath] {
    watches.add(folder)
    guard FileSystem.isReadable(folder) else { return [] }
    let names = FileSystem.names(in: folder)
    if names.contains(Git.name) && ProjectRoot.isWorkTree(folder) {
      if let own = GitIndex(of: folder) {
        index.add(own)
      } else if folder == root {
        throw SystemError(message: "git cannot read the repository in \(folder)")
      }
      workTrees.roots.insert(folder)
      watches.add(repositoryOf: folder)
    }
    let known = tree.names(in: folder)
    return (known.isEmpty ? names : Set(names + known).sorted()).filter { !Self.passesOver($0) }.map(folder.appending)
  }

  private mutating func noteGone(_ path: FilePath, _ known: KnownFile?) {
    guard let known else { return }
    if known.version?.kind == .folder { leave(path, quietly: false) }
    findings.append(Finding(path: path, status: nil, isQuiet: known.version == nil))
  }

  /// All that was under it is gone, or out of sight.
  private mutating func leave(_ folder: FilePath, quietly: Bool) {
    findings += tree.paths(under: folder).map {
      Finding(path: $0, status: nil, isQuiet: quietly || tree[$0]?.version == nil)
    }
  }

  private mutating func admitsNew() -> Bool {
    newCount += 1
    let count = tree.count + newCount
    if count > Self.mostWatched { watches.giveUp(because: "it has over \(Self.mostWatched) files") }
    isCutShort = count > Self.mostRecorded
    return !isCutShort
  }
}
