import CaretStorage
import CaretSystem
import CaretText

/// From differences to steps in the journal.
extension ProjectRecorder {
  /// One file, before and after.
  private struct Difference {
    let path: FilePath
    var old: KnownFile?
    let new: KnownFile?
    var status: FileStatus?
    var isQuiet = false
    var isByGit = false
    /// Whether the tree has no part in it.
    var isUnseen = false

    var isStep: Bool { !isQuiet && old?.version != new?.version }
  }

  /// So much is read and stored at one go.
  private static let batch = (files: 512, bytes: 4 << 20)
  /// A step this recent may have been an editor's save, or a part of one. In milliseconds.
  private static let saveLag = 5000

  /// - Parameter byGit: for the paths that had events, whether git wrote them.
  func survey(_ settings: JournalSettings, byGit: [FilePath: Bool], _ visit: (inout Survey) throws -> Void) throws {
    var reader = FileReader(settings)
    let findings: [Survey.Finding]
    do {
      var survey = Survey(
        root: root, tree: tree, workTrees: workTrees, watches: watches, journalFolder: journal.settings.folder.canonical
      )
      try visit(&survey)
      (findings, reader.index, workTrees) = (survey.findings, survey.index, survey.workTrees)
      isCutShort = isCutShort || survey.isCutShort
    }
    // The tree is about to forget the names that have gone.
    let sources = watches.origins.mapValues { source in
      (
        path: source, isSecret: tree[source]?.version?.omission == .secret,
        wasIgnored: tree[source].map { $0.version == nil } == true
      )
    }
    func source(of path: FilePath) -> (path: FilePath, isSecret: Bool, wasIgnored: Bool)? {
      guard !sources.isEmpty, let top = ([path] + path.ancestors).first(where: sources.keys.contains),
        var source = sources[top]
      else { return nil }
      if top != path { source.path = source.path.appending(path.relative(to: top)) }
      return source
    }
    var rest = findings[...]
    while !rest.isEmpty {
      let (contents, now) = (Contents(in: journal), Dates.now)
      var (differences, bytes) = ([Difference](), 0)
      while differences.count < Self.batch.files, bytes < Self.batch.bytes, let finding = rest.popFirst() {
        let (path, old) = (finding.path, tree[finding.path])
        let origin = finding.isQuiet ? nil : source(of: path)
        // Secrecy follows a rename.
        if let origin, finding.status?.kind == .file,
          origin.isSecret || settings.secrets.verdict(on: origin.path) == true
        {
          settings.setOptedOut(true, for: path)
        }
        let new = finding.status.flatMap { status in
          if finding.isIgnored { return KnownFile(nil) }
          if finding.isQuiet { return reader.adopt(path, status, into: contents, now: now) }
          return reader.read(path, status, unchanged: old?.version, into: contents, now: now)
        }
        var difference = Difference(path: path, old: old, new: new, status: finding.status, isQuiet: finding.isQuiet)
        // A file that was left out and is untouched has not changed, whatever is made of it now.
        if let old, let new, old.version?.omission != nil || new.version?.omission != nil, old.identity == new.identity,
          old.version?.permissions == new.version?.permissions
        {
          difference.isQuiet = true
        }
        if finding.wasIgnored, let new, let start = claims.start, new.version?.kind == .file,
          finding.status.map({ $0.changeTime >= .milliseconds(start) }) == true
        {
          (difference.old, difference.isQuiet) = (new.omitted(because: .ignored), false)
        }
        // What git ignored has a step only once it comes into sight by a rename, so that undo can put it back.
        if let origin, origin.wasIgnored, old?.version == nil, new?.version != nil, outsiders[origin.path] == nil {
          differences.append(Difference(path: origin.path, old: new, new: nil, isUnseen: true))
        }
        if difference.isStep {
          difference.isByGit = ([path] + path.ancestors).lazy.compactMap { byGit[$0] }.first == true
        }
        if contents.held[new?.version?.content ?? []] != nil || difference.isStep {
          bytes += (new?.size ?? 0) + (old?.size ?? 0)
        }
        differences.append(difference)
      }
      try record(differences, contents, reader) { store, id in
        for each in differences where !each.isUnseen {
          try store.set(each.new, at: each.path.relative(to: root), of: id)
        }
      }
      for each in differences where !each.isUnseen {
        tree[each.path] = each.new
        if each.old?.version?.kind == .folder && each.new?.version?.kind != .folder { watches.remove(each.path) }
      }
    }
  }

  /// Files that a claim names are recorded even where git ignores them.
  func recordOutsiders(_ settings: JournalSettings) throws {
    outsiders = outsiders.filter { tree[$0.key]?.version == nil }
    guard !outsiders.isEmpty else { return }
    var reader = FileReader(settings)
    let contents = Contents(in: journal)
    let differences = outsiders.sorted { $0.key < $1.key }.map {
      Difference(path: $0, old: $1.file, new: reader.read($0, into: contents, now: Dates.now))
    }.filter(\.isStep)
    guard !differences.isEmpty else { return }
    for each in differences { outsiders[each.path]?.bytes.map { _ = contents.hold($0) } }
    try record(differences, contents, reader) { _, _ in }
    for each in differences { outsiders[each.path] = (each.new, contents.bytes(of: each.new?.version)) }
  }

  /// An editor has saved `after` over `before`. That is cut out of whatever else happened to the file, seen or not yet:
  ///
  ///     known ──the writers'──▶ before ──the editor's──▶ after ──the writers'──▶ the disk
  package func noteSave(of path: FilePath, from before: [UInt8]?, to after: [UInt8]) throws {
    if id == nil { try look() }
    let (reader, contents, now) = (FileReader(try settings()), Contents(in: journal), Dates.now)
    guard before != after, mayRecord(path), max(before?.count ?? 0, after.count) <= reader.sizeLimit,
      reader.settings.secrecy(of: path) == nil, let status = try? FileStatus(of: path)
    else { return }
    if tree[path] == nil { try look() }
    guard let known = tree[path]?.version, known.kind == .file, known.hasContent else { return }
    let version = { FileVersion(.file, permissions: known.permissions, content: contents.hold($0)) }
    let (old, new) = (before.map(version), version(after))
    var earlier = [Difference(path: path, old: tree[path], new: old.map(KnownFile.init))]
    fetchEarlierBytes(of: &earlier, into: contents, reader)
    let first = earlier[0]

    let last = try write { try $0.steps(of: path, in: $1, limit: 1).first }.flatMap { last in
      let isSeen = last.after == new || last.before == old
      return known != old && isSeen && !last.turns.isEmpty && now - last.time < Self.saveLag ? last : nil
    }
    guard last != nil || known != new else { return }
    var steps = [Step(path, from: last.map(\.before) ?? first.old?.version, to: old), Step(path, from: old, to: new)]
    if let last { steps.append(Step(path, from: new, to: last.after)) }
    steps = steps.map(contents.counted)
    var file = KnownFile(new)
    file.size = status.size
    try store(contents) { store, id in
      if let last { try store.remove(last) } else { try store.set(file, at: path.relative(to: root), of: id) }
      for (index, var step) in steps.enumerated() where step.before != step.after {
        if index != 1 { step.turns = try last?.turns ?? turns(of: writers(of: first), in: store, id) }
        (step.time, step.hasEntry, step.isSeen) = (now, true, true)
        try store.add(step, to: id)
      }
    }
    restless.forget(path)
    if last == nil {
      tree[path] = file
      watches.changed[path] = watches.changed[path] ?? false
    }
  }

  /// A tool has replaced a document's text. That is a step of its own only if it does not reach the file.
  package func noteReplacement(of path: FilePath, from before: Rope, to after: Rope, in encoding: FileEncoding) {
    guard claims.isThroughDocument(path) else { return }
    documentEdits[path] =
      documentEdits[path].map { ($0.file, $0.before, after, encoding) } ?? (
        tree[path]?.version, before, after, encoding
      )
  }

  /// An edit that builds on unsaved typing stays in the editor. Its turn shows it, and can take it back once it is saved.
  func recordUnwrittenEdits() throws {
    guard !documentEdits.isEmpty else { return }
    let (edits, reader, contents) = (
      exchange(&documentEdits, with: [:]), FileReader(try settings()), Contents(in: journal)
    )
    let steps = edits.compactMap { path, edit -> Step? in
      guard let known = tree[path]?.version, known == edit.file, known.hasContent, edit.before != edit.after,
        let before = try? edit.encoding.bytes(of: edit.before), let after = try? edit.encoding.bytes(of: edit.after),
        max(before.count, after.count) <= reader.sizeLimit, reader.settings.secrecy(of: path) == nil
      else { return nil }
      let version = { FileVersion(.file, permissions: known.permissions, content: contents.hold($0)) }
      return contents.counted(Step(path, from: version(before), to: version(after)))
    }
    guard !steps.isEmpty else { return }
    try store(contents) { store, id in
      for var step in steps {
        step.turns = try turns(of: claims.writers(of: step.path, isFolder: false), in: store, id)
        (step.time, step.hasEntry, step.isSeen) = (Dates.now, true, true)
        try store.add(step, to: id)
      }
    }
  }

  /// Stores what `contents` holds, in one transaction with `more`.
  func store(_ contents: Contents, and more: (JournalStore, Int) throws -> Void) throws {
    let packed = try contents.held.mapValues(Packing.compress)
    try write(pruning: !packed.isEmpty) { store, id in
      for (content, bytes) in packed { try store.addContent(content, packed: bytes) }
      try more(store, id)
    }
  }

  private func record(
    _ all: [Difference], _ contents: Contents, _ reader: FileReader, and more: (JournalStore, Int) throws -> Void
  ) throws {
    var differences = all.filter(\.isStep)
    fetchEarlierBytes(of: &differences, into: contents, reader)
    let now = Dates.now
    var steps: [(step: Step, writers: [Writer], replaced: Step?)] = []
    // A file that comes with the bytes of one that goes has been renamed, and takes over what awaits review there.
    let come = Set(differences.filter { $0.old?.version == nil }.compactMap(\.new?.version?.content))
    let gone = differences.filter {
      $0.new == nil && $0.old?.version?.kind == .file && come.contains($0.old?.version?.content ?? [])
    }
    let unreviewed = try Set(
      gone.filter { each in try journal.read { try $0.awaitsReview(each.path) } == true }.map(\.old?.version?.content))
    for each in differences {
      let writers = writers(of: each)
      var step = Step(each.path, from: each.old?.version, to: each.new?.version)
      let isOpen = openFiles.contains(each.path)
      let isFolder = step.before?.kind == .folder || step.after?.kind == .folder
      (step.time, step.hasEntry) = (now, isOpen || isFolder || claims.isThroughDocument(each.path))
      let hasEarlierText =
        step.before?.kind == .file || (step.before == nil && unreviewed.contains(step.after?.content))
      step.isSeen = isOpen || !hasEarlierText || step.after?.kind != .file
      let replaced = try foldable(with: step, by: writers)
      noteRestless(each, isUnclaimed: writers == [.disk], contents)
      if let replaced { step.before = replaced.before }
      steps.append((contents.counted(step), writers, replaced))
    }
    try store(contents) { store, id in
      var known: [[Writer]: [Int]] = [:]
      for (var step, writers, replaced) in steps {
        try replaced.map(store.remove)
        guard step.before != step.after else { continue }
        step.turns = try replaced?.turns ?? known[writers] ?? turns(of: writers, in: store, id)
        if replaced == nil { known[writers] = step.turns }
        try store.add(step, to: id)
      }
      try more(store, id)
    }
  }

  /// The file's last step, if this one only goes on with it: in the same tool call, the same burst, or a restless file.
  private func foldable(with step: Step, by writers: [Writer]) throws -> Step? {
    try write { store, id in
      guard let last = try store.steps(of: step.path, in: id, limit: 1).first, !last.turns.isEmpty,
        last.after == step.before
      else { return nil }
      if writers == [.disk] && restless.contains(step.path), try store.source(of: last) == Writer.disk.source {
        return last
      }
      return try last.id > foldsAfter && last.turns == turns(of: writers, in: store, id) ? last : nil
    }
  }

  private func writers(of difference: Difference) -> [Writer] {
    let path = difference.path
    if restless.isGrowingLog(path) && !claims.names(path) { return [.disk] }
    let claimed = claims.writers(of: path, isFolder: (difference.new ?? difference.old)?.version?.kind == .folder)
    return claimed.isEmpty ? [difference.isByGit ? .git : .disk] : claimed
  }

  private func turns(of writers: [Writer], in store: JournalStore, _ id: Int) throws -> [Int] {
    if writers == [.git] { try store.endTurn(of: Writer.disk.session, in: id, now: Dates.now) }
    return try writers.map { try store.turn(of: $0, in: id, now: Dates.now) }.sorted()
  }

  private func noteRestless(_ difference: Difference, isUnclaimed: Bool, _ contents: Contents) {
    guard isUnclaimed, let status = difference.status, status.kind == .file, let old = difference.old else {
      return restless.forget(difference.path)
    }
    let (before, after) = (contents.bytes(of: old.version), contents.bytes(of: difference.new?.version))
    let isAppended = before.flatMap { after?.starts(with: $0) } ?? (status.size > old.size)
    restless.note(difference.path, status, isAppended: isAppended, now: Dates.now)
  }

  /// What git had unchanged is stored only now, when it first changes.
  private func fetchEarlierBytes(of differences: inout [Difference], into contents: Contents, _ reader: FileReader) {
    var (wanted, erased) = ([Int](), [FilePath]())
    defer { for path in erased { _ = try? journal.read { try $0.forget(path) } } }
    let secret = differences.filter { $0.new?.version?.omission == .secret }.map(\.path)
    let turningSecret = Set(secret + secret.compactMap { watches.origins[$0] })
    for (index, each) in differences.enumerated() {
      guard let old = each.old, let version = old.version, version.hasContent else { continue }
      if turningSecret.contains(each.path) || reader.settings.secrets.verdict(on: each.path) == true {
        // As an open file does, it loses its history.
        if contents.bytes(of: version) != nil { erased.append(each.path) }
        differences[index].old = old.omitted(because: .secret)
      } else if contents.bytes(of: version) == nil {
        wanted.append(index)
      }
    }
    let blobs = workTrees.blobs(of: wanted.map { (differences[$0].path, differences[$0].old?.version?.content ?? []) })
    for index in wanted {
      guard let old = differences[index].old else { continue }
      if reader.settings.secrecy(of: differences[index].path) != nil {
        differences[index].old = old.omitted(because: .secret)
      } else if let bytes = blobs[old.version?.content ?? []], bytes.count == old.size {
        differences[index].old?.version?.content = contents.hold(bytes)
      } else {
        differences[index].old = old.omitted(because: .lost)
      }
    }
  }
}
