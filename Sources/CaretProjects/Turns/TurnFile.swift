import CaretStorage
import CaretSystem

/// What a turn did to one file or folder.
package struct TurnFile: Sendable {
  package enum Status: String, Sendable {
    case added, modified, deleted, renamed
  }

  /// Renames with edits are looked for among no more deleted files than this, and as many added ones.
  private static let mostCompared = 100

  /// Where the turn left it.
  package let path: FilePath
  /// Where it was before, if it was renamed.
  package private(set) var from: FilePath?
  /// Oldest first, and never none. Others' steps may lie between them.
  package var steps: [Step]

  package init(_ steps: [Step]) {
    path = steps[steps.count - 1].path
    self.steps = steps
  }

  package var before: FileVersion? { steps[0].before }
  package var after: FileVersion? { steps[steps.count - 1].after }
  /// Whether there was no file, before or after.
  package var isFolder: Bool { before.asFile == nil && after.asFile == nil }
  package var isUncertain: Bool { steps.contains { $0.turns.count > 1 } }
  package var omission: FileVersion.Omission? {
    steps.lazy.compactMap { $0.after?.omission ?? $0.before?.omission }.first
  }
  package var added: Int { steps.reduce(0) { $0 + $1.added } }
  package var removed: Int { steps.reduce(0) { $0 + $1.removed } }

  package var status: Status {
    from != nil ? .renamed : before.asFile == nil ? .added : after.asFile == nil ? .deleted : .modified
  }

  /// By path, without those that the turn left as it found them.
  package static func all(of steps: [Step], _ contents: Contents) -> [TurnFile] {
    var files = Dictionary(grouping: steps, by: \.path).values.map(TurnFile.init).filter { file in
      file.before != file.after || zip(file.steps, file.steps.dropFirst()).contains { $0.after != $1.before }
    }.sorted { $0.path < $1.path }
    let renames = renames(among: files, contents)
    for (source, target) in renames { files[target].continue(files[source], contents) }
    let sources = Set(renames.map(\.source))
    return files.indices.filter { !sources.contains($0) }.map { files[$0] }
  }

  /// One step takes the place of the other file's deletion and this one's creation.
  private mutating func `continue`(_ source: TurnFile, _ contents: Contents) {
    let deletion = source.steps[source.steps.count - 1]
    steps[0].before = deletion.before
    steps[0].turns = Set(steps[0].turns + deletion.turns).sorted()
    (steps[0].added, steps[0].removed) = (0, 0)
    if steps[0].before?.content != steps[0].after?.content { steps[0] = contents.counted(steps[0]) }
    steps = source.steps.dropLast() + steps
    from = source.path
  }

  /// First files with equal bytes, of the same name if possible, and then texts that share half of their lines.
  private static func renames(among files: [TurnFile], _ contents: Contents) -> [(source: Int, target: Int)] {
    let gone = { (index: Int) in files[index].steps[files[index].steps.count - 1].before.asFile }
    let come = { (index: Int) in files[index].steps[0].after.asFile }
    var sources = files.indices.filter { files[$0].before.asFile != nil && files[$0].after == nil && gone($0) != nil }
    var targets = files.indices.filter { files[$0].before == nil && files[$0].after.asFile != nil && come($0) != nil }
    var pairs: [(source: Int, target: Int)] = []
    let dropPaired = {
      let paired = Set(pairs.flatMap { [$0.source, $0.target] })
      (sources, targets) = (sources.filter { !paired.contains($0) }, targets.filter { !paired.contains($0) })
    }
    for needsName in [true, false] {
      let key = { (index: Int, version: FileVersion?) in
        [version?.content ?? [], version?.kind == .link ? [1] : [], needsName ? files[index].path.name.bytes : []]
      }
      var waiting = Dictionary(grouping: sources.reversed()) { key($0, gone($0)) }
      // Empty files are all alike.
      for target in targets where needsName || come(target)?.content != [UInt8]().gitBlobID {
        if let source = waiting[key(target, come(target))]?.popLast() { pairs.append((source, target)) }
      }
      dropPaired()
    }
    guard !sources.isEmpty, !targets.isEmpty, max(sources.count, targets.count) <= mostCompared else { return pairs }
    let lines = { (index: Int, version: FileVersion?) in
      Set(
        contents.text(of: version, at: files[index].path)?.text.split(separator: UInt8(ascii: "\n")).map(\.stableHash)
          ?? [])
    }
    var waiting = sources.map { (index: $0, lines: lines($0, gone($0))) }
    for target in targets {
      let own = lines(target, come(target))
      let shares = waiting.map { Double($0.lines.intersection(own).count) / Double(max($0.lines.count, own.count, 1)) }
      guard let best = shares.indices.max(by: { shares[$0] < shares[$1] }), shares[best] >= 0.5 else { continue }
      pairs.append((waiting.remove(at: best).index, target))
    }
    return pairs
  }
}

extension FileVersion? {
  /// Nil for a folder too.
  var asFile: FileVersion? { self?.kind == .folder ? nil : self }
}
