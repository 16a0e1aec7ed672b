import CaretSystem

/// The inotify watches that one path needs. Making it adds them, and needs nothing of the loop's.
struct Placing: Sendable {
  /// A name in a watched folder, or a watched file with no name.
  struct Place: Hashable {
    var folder: Int32
    var name: FilePath
  }

  let places: Set<Place>
  /// Where the file's own name is.
  let entry: Place?
  let gitFolder: Int32?
  /// Whether the system gave all of them.
  private(set) var isCovered: Bool

  init(_ path: FilePath, _ gitPath: FilePath?, in inotify: Inotify?) {
    let entries = path.entriesOnTheWay
    var places: [Place] = []
    isCovered = inotify != nil
    for entry in entries {
      do {
        guard let folder = try inotify?.watch(entry.folder, writes: entry == entries.last) else { break }
        places.append(Place(folder: folder, name: entry.name))
      } catch {
        // A folder that is missing is watched for by its parent.
        isCovered = isCovered && error.isMissingFile
      }
    }
    entry = places.last
    places += places.map { Place(folder: $0.folder, name: Git.name) }
    gitFolder = gitPath.flatMap { try? inotify?.watch($0, writes: false) }
    if let gitFolder { places.append(Place(folder: gitFolder, name: Git.headLock)) }
    if let file = inotify?.watch(file: path) { places.append(Place(folder: file, name: "")) }
    self.places = Set(places)
  }
}
