import CaretText

/// Whose text is whose, what it was typed on, and whether it is saved.
///
///     versions   v1 ──▶ v2 (a save) ──▶ v4 (git)       each text that the file held, and the layers that it holds
///                 └───▶ v3 (a stale write)
///     layers     Vim's, held by v2 and v4;  Emacs's    one author's edits, with the text before and after them
///
/// The document is the newest version with the layers that it does not hold carried onto it.
package struct Ledger: Sendable {
  /// A text that the file held.
  struct Version: Sendable {
    var file: Snapshot
    var time: Int
    var isByGit = false
    /// The ids of the layers that are in it, or that its writer took out.
    var holds: Set<Int>
    /// The document once it had come, if that shows each unsaved edit and nothing else: none conflicted, or was in it already.
    var document: Snapshot?
    /// The keys of those conflicts.
    var conflicts: Set<Int> = []
    /// The id of the first layer that was made after it.
    var nextLayer = 0
    /// Whether the user took the other side of a conflict while it was the newest. That is no edit of theirs to carry back, so
    /// the document no longer stands on any earlier version.
    var isAgreedTo = false
  }

  /// Changes in a row by one author.
  struct Layer: Sendable {
    var id = 0
    /// Empty for saved text that a declared write left out. More than one once old layers have been joined.
    var authors: [Session]
    var isTyped: Bool
    var before: Snapshot
    var after: Snapshot
    /// Of its last change, or of the save that took it in.
    var time: Int
    var wasSaved = false
    /// Whether the file has returned to a version from before it. See `Past.Step`.
    var isCarriedBack = false
    /// Roughly the bytes that only it keeps alive.
    var footprint = 0
  }

  /// Lasting hunks that an unsaved change has ended. Until the file has that change, this is their only record.
  struct Ending: Sendable {
    /// In the text before the change.
    var hunks: KeptHunks
    /// Those that they had, by which an undo may have brought them back already.
    var ids: Set<Int>
    var revision: Int
    var author: Session?
  }

  /// One author's change of a text.
  package typealias Change = (author: Session, time: Int, before: Rope, after: Rope)

  /// In milliseconds: a pause that ends a run of typing, and how long saved text is guarded against stale writes.
  package static let typingPause = 3000
  package static let memory = 10 * 60 * 1000
  /// Past any of these, old versions are forgotten and old layers are joined.
  static let limits = (versions: 64, layers: 2048, bytes: 64 << 20)
  /// So many versions are kept however long they are.
  private static let fewestVersions = 3

  /// Oldest first.
  private(set) var versions: [Version] = []
  private(set) var layers: [Layer] = []
  var endings: [Ending] = []
  /// The times of the first and the last key of the latest run of typing.
  private(set) var run: ClosedRange<Int>?
  private var layerCount = 0

  var newest: Version? { versions.last }
  var unsaved: [Layer] { layers.filter { newest?.holds.contains($0.id) != true } }

  /// Takes in a change that somebody made to the document.
  mutating func record(_ commit: Commit, from before: Snapshot, to after: Snapshot) {
    guard let author = commit.author?.session else { return }
    let isTyped = commit.cause == .typing || commit.cause == .command
    if isTyped {
      run = (isRunGoingOn(at: commit.time) ? min(run?.lowerBound ?? 0, commit.time) : commit.time)...commit.time
    }
    if let last = layers.indices.last, layers[last].id >= newest?.nextLayer ?? 0, layers[last].isTyped == isTyped,
      layers[last].after.revision == before.revision, layers[last].authors.elementsEqual(CollectionOfOne(author))
    {
      layers[last].after = after
      layers[last].time = commit.time
      layers[last].footprint = min(layers[last].footprint + commit.edits.footprint, after.text.count)
    } else {
      add(
        Layer(
          authors: [author], isTyped: isTyped, before: before, after: after, time: commit.time,
          footprint: commit.edits.footprint))
    }
  }

  /// Gives its id.
  @discardableResult mutating func add(_ layer: Layer) -> Int {
    layers.append(layer)
    layers[layers.count - 1].id = layerCount
    layerCount += 1
    joinOldLayers()
    return layerCount - 1
  }

  /// The file holds a text that the document had, or with no revision, all that `author` has typed.
  mutating func save(_ file: Snapshot, by author: Session?, document: Snapshot, time: Int) {
    if let revision = file.revision,
      let index = layers.firstIndex(where: {
        $0.before.revision ?? revision < revision && revision < $0.after.revision ?? 0
      })
    {
      var rest = layers[index]
      (layers[index].after, rest.before, rest.id) = (file, file, layerCount)
      layerCount += 1
      layers.insert(rest, at: index + 1)
    }
    let saved = layers.filter { layer in
      file.revision.map { layer.after.revision ?? 0 <= $0 }
        ?? (layer.wasSaved || author.map(layer.authors.contains) == true)
    }
    if let revision = file.revision { endings.removeAll { $0.revision <= revision } }
    add(Version(file: file, time: time, holds: Set(saved.map(\.id)), document: document))
    // Whatever else the document has, such as the text that it was opened with, is that author's.
    guard file.revision == nil, let author, unsaved.isEmpty, file.text != document.text else { return }
    add(Layer(authors: [author], isTyped: true, before: file, after: document, time: time))
    versions[versions.count - 1].nextLayer = layerCount
  }

  mutating func add(_ version: Version) {
    let taken = version.holds.subtracting(newest?.holds ?? [])
    versions.append(version)
    versions[versions.count - 1].nextLayer = layerCount
    for index in layers.indices where taken.contains(layers[index].id) {
      (layers[index].wasSaved, layers[index].time) = (true, version.time)
    }
    layers.removeAll { version.holds.contains($0.id) && $0.time < version.time - Self.memory }
    versions[versions.count - 1].holds.formIntersection(layers.lazy.map(\.id))
    while versions.count > Self.fewestVersions,
      versions.count > Self.limits.versions || versions.reduce(0, { $0 + $1.file.text.count }) > Self.limits.bytes
    {
      // The first is the likeliest to come back, and a tool at work may have read the latest.
      versions.remove(at: 1)
    }
  }

  /// The user has taken the other side of a conflict, which gave `document`.
  mutating func agree(_ document: Snapshot) {
    guard let last = versions.indices.last else { return }
    (versions[last].document, versions[last].nextLayer, versions[last].isAgreedTo) = (document, layerCount, true)
  }

  /// The file has returned to a version that came before the layer with that id.
  mutating func carryBack(from id: Int) {
    for index in layers.indices where layers[index].id >= id && !layers[index].wasSaved {
      layers[index].isCarriedBack = true
    }
  }

  /// Puts `rest` in the place of the unsaved layers, which gave `document`.
  mutating func replaceUnsaved(with rest: [Layer], document: Snapshot, conflicts: Set<Int> = []) {
    let saved = newest?.holds ?? []
    layers = layers.filter { saved.contains($0.id) } + rest
    for index in versions.indices { versions[index].document = nil }
    guard let last = versions.indices.last else { return }
    versions[last].document = conflicts.isEmpty ? document : nil
    versions[last].conflicts = conflicts
    versions[last].nextLayer = layerCount
  }

  /// Adds layers from before the first version. Any `unsaved` ones take the place of those that it has.
  mutating func remember(saved: [Change], unsaved: [Change], document: Snapshot) {
    guard !versions.isEmpty else { return }
    let opened = unsaved.isEmpty ? layers : []
    layers = []
    for (index, change) in (saved + unsaved).enumerated() {
      let (before, after) = (Snapshot(text: change.before), Snapshot(text: change.after))
      let id = add(
        Layer(
          authors: [change.author], isTyped: true, before: before, after: after, time: change.time,
          wasSaved: index < saved.count))
      if index < saved.count { versions[versions.count - 1].holds.insert(id) }
    }
    replaceUnsaved(with: self.unsaved + opened, document: document)
  }

  func isRunGoingOn(at time: Int) -> Bool { run.map { time - $0.upperBound < Self.typingPause } ?? false }

  /// The oldest layer that leads straight to the next becomes one with it. If none does, the oldest is forgotten; what it
  /// changed is still in the document.
  private mutating func joinOldLayers() {
    while layers.count > Self.fewestVersions,
      layers.count > Self.limits.layers || layers.reduce(0, { $0 + $1.footprint }) > Self.limits.bytes
    {
      let saved = newest?.holds ?? []
      let isJoinable = { [layers] (index: Int) in
        layers[index].leads(to: layers[index + 1])
          && saved.contains(layers[index].id) == saved.contains(layers[index + 1].id)
      }
      guard let index = (0..<layers.count - 2).first(where: isJoinable) else {
        layers.removeFirst()
        continue
      }
      let first = layers.remove(at: index)
      layers[index].before = first.before
      layers[index].authors += first.authors.filter { !layers[index].authors.contains($0) }
      layers[index].footprint = max(layers[index].footprint, first.footprint)
    }
  }
}

extension Ledger.Layer {
  func leads(to next: Ledger.Layer) -> Bool { after.text.isIdentical(to: next.before.text) }
}
