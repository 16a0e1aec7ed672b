import CaretSystem
import CaretText

/// Writes one open document to the journal. Every call needs a transaction; if that fails, drop the recording.
final class Recording {
  /// A longer text is stored only once it changes, so that looking at it costs nothing.
  private static let longestStoredAtOnce = 4 << 20
  /// All documents wait for this one, so no longer text is merged to see whether an offer is outdated.
  private static let longestMerged = 512 << 10

  private let store: JournalStore
  private(set) var path: FilePath
  private(set) var text: Rope
  /// Set until the text as opened is stored.
  private var opening: JournalEntry.Origin?
  private var chain: Chain?
  private var run: TypingRun?
  /// The chains that its new name had before it was renamed.
  private var foreignChains: Set<Int> = []

  /// What the file holds.
  private var base: Rope?
  /// A text of the chain from which the base is a short way, if any.
  private var nearBase: (entry: Int, text: Rope)
  /// Its row in the table of unsaved texts, and whether that has the present base.
  private var unsaved: (id: Int, hasBase: Bool)?
  /// Set until it is stored.
  private var encoding: FileEncoding?
  private var remoteRights: Rights?

  init(of path: FilePath, text: Rope, origin: JournalEntry.Origin, in store: JournalStore) throws {
    self.store = store
    self.path = path
    self.text = text
    opening = origin
    nearBase = (0, text)
    let hasTakenOver = try dropOffers(heldBy: text)
    if text.count <= Self.longestStoredAtOnce || hasTakenOver { try storeOpening(evenIfSame: hasTakenOver) }
  }

  /// Ends the offers of the unsaved texts that this document has outdated, and says whether there were any.
  @discardableResult func dropOffers(where isOutdated: (UnsavedText) -> Bool) throws -> Bool {
    let outdated = try store.unsavedTexts(of: path).filter { $0.id != unsaved?.id && isOutdated($0) }
    for left in outdated { try store.dropUnsavedText(left.id) }
    return !outdated.isEmpty
  }

  @discardableResult private func dropOffers(heldBy present: Rope) throws -> Bool {
    try dropOffers { left in
      max(left.text.count, present.count) <= Self.longestMerged ? left.isHeld(by: present) : left.text == present
    }
  }

  func change(by edits: EditList, to after: Rope, origin: JournalEntry.Origin) throws {
    try storeOpening()
    let draft = Chain.Draft(origin: origin, before: text, edits: edits, after: after)
    text = after
    if run?.take(draft) == true { return }
    try endRun()
    if origin.kind == .typing { run = TypingRun(draft) } else { try write(draft) }
  }

  /// The file now holds `contents`. That ends a run of typing, so that what was saved has an entry.
  func fileHolds(_ contents: Rope, encoding: FileEncoding?, remoteRights: Rights?) throws {
    self.remoteRights = remoteRights
    try endRun()
    self.encoding = encoding ?? self.encoding
    base = contents
    try dropOffers(heldBy: contents)
    setNearBase(entry: chain?.head ?? 0, text: text)
  }

  /// Nobody has unsaved changes any more.
  func markSaved() throws {
    try endRun()
    try store.markSaved(path)
  }

  /// Notes for good what the present unsaved text was typed on.
  func keepBase() throws {
    try endRun()
    try storeUnsaved()
    guard let id = unsaved?.id else { return }
    try store.database.run(
      "INSERT INTO unsaved SELECT NULL, chain, entry, 2, base_entry, base_edits FROM unsaved WHERE id = ?", .integer(id)
    )
  }

  /// Takes the file's history along, to join any that the new name has.
  func rename(to newPath: FilePath) throws {
    foreignChains.formUnion(try store.chains(of: newPath))
    try store.rename(path, to: newPath)
    path = newPath
  }

  /// Gives another name all the history that the file has brought to this one.
  func copyHistory(to other: FilePath) throws {
    try endRun()
    for chain in try store.chains(of: path) where !foreignChains.contains(chain) { try store.copy(chain, to: other) }
  }

  /// Stores all that it has been told.
  func flush() throws {
    try storeRun()
    try storeUnsaved()
    guard let encoding, chain != nil else { return }
    self.encoding = nil
    let rights = FileSystem.isRemote(path) ? remoteRights : Rights(of: path)
    if let rights { try store.storeForm(encoding, rights, of: path) }
  }

  func close(keepingUnsaved: Bool) throws {
    try flush()
    if !keepingUnsaved { try store.markSaved(path) }
    guard let id = unsaved?.id else { return }
    guard keepingUnsaved else { return try dropUnsaved() }
    try store.database.run("UPDATE unsaved SET is_open = 0 WHERE id = ?", .integer(id))
  }

  /// Goes on from the file's last entry. A text that is still the same needs no new one.
  ///
  /// - Parameter evenIfSame: for unsaved text that it takes over, which must bear a time of this opening.
  fileprivate func storeOpening(evenIfSame: Bool = false) throws {
    guard let origin = exchange(&opening, with: nil) else { return }
    chain = try Chain.latest(of: path, in: store)
    let last = try chain.map { try store.text(in: $0.id, after: $0.head) } ?? text
    if evenIfSame || last != text || chain?.hasRoom(for: text, at: origin.time) != true {
      let edits = try store.aside(text.count) { [text] in EditList(from: last, to: text) }
      try write(Chain.Draft(origin: origin, before: last, edits: edits, after: text))
    }
    setNearBase(entry: chain?.head ?? 0, text: text)
  }

  private func storeRun() throws {
    guard let draft = run?.takeDraft() else { return }
    try write(draft, isStored: run?.isStored == true)
    run?.isStored = true
  }

  private func endRun() throws {
    try storeRun()
    run = nil
  }

  private func write(_ draft: Chain.Draft, isStored: Bool = false) throws {
    let time = draft.origin.time
    let goesOn = try chain.map { try $0.isIntact(in: store) && (isStored || $0.hasRoom(for: draft.before, at: time)) }
    if goesOn != true {
      chain = try Chain(of: path, snapshot: draft.before, time: time, in: store)
      setNearBase(entry: 0, text: draft.before)
    }
    try chain?.write(draft, replacingHead: isStored && goesOn == true, in: store)
  }

  private func setNearBase(entry: Int, text: Rope) {
    nearBase = (entry, text)
    unsaved?.hasBase = false
  }

  private func dropUnsaved() throws {
    guard let id = exchange(&unsaved, with: nil)?.id else { return }
    try store.dropUnsavedText(id)
  }

  private func storeUnsaved() throws {
    guard let base, base != text else { return try dropUnsaved() }
    try storeOpening()
    guard let chain else { return }
    if let unsaved, unsaved.hasBase {
      return try store.database.run(
        "UPDATE unsaved SET entry = ? WHERE id = ?", .integer(chain.head), .integer(unsaved.id))
    }
    // The file changed under a text whose chain has been pruned.
    guard try store.database.integer("SELECT count(*) FROM chains WHERE id = ?", .integer(chain.id)) == 1 else {
      opening = .opening(by: nil, time: Dates.now)
      return try storeUnsaved()
    }
    let packed = try store.aside(base.count) { [near = nearBase.text] in
      try Packing.pack(EditList(from: near, to: base))
    }
    let id = try store.insert(
      "INSERT OR REPLACE INTO unsaved VALUES (?, ?, ?, 1, ?, ?)", unsaved.map { .integer($0.id) } ?? .null,
      .integer(chain.id), .integer(chain.head), .integer(nearBase.entry),
      packed: packed)
    unsaved = (id, hasBase: true)
  }
}

extension JournalStore {
  /// Records the text of a file that no daemon has open, and what a command then made of it, if it has.
  package func record(_ text: Rope, becoming after: Rope?, of path: FilePath, origin: JournalEntry.Origin) throws {
    try database.transaction(writing: true) {
      var opening = JournalEntry.Origin.opening(by: origin.author, time: origin.time)
      opening.encoding = origin.encoding
      let recording = try Recording(of: path, text: text, origin: opening, in: self)
      try recording.storeOpening()
      if let after { try recording.change(by: EditList(from: text, to: after), to: after, origin: origin) }
      if format >= 2, let encoding = origin.encoding, let rights = Rights(of: path) {
        try storeForm(encoding, rights, of: path)
      }
    }
  }
}
