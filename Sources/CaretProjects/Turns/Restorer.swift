import CaretStorage
import CaretSystem

/// Writes what an undo has planned. It goes through no link, and replaces no bytes but those that the plan has seen.
///
///     open folders ──▶ remove and move files ──▶ remove folders ──▶ create, write ──▶ remove folders, set their modes
struct Restorer {
  let root: FilePath
  private(set) var reversals: [Reversal]
  let contents: Contents
  /// Where each renamed file is by now. One waits under a name of its own while its destination is being cleared.
  private var moved: [Int: FilePath] = [:]

  init(root: FilePath, reversals: [Reversal], contents: Contents) {
    (self.root, self.reversals, self.contents) = (root, reversals, contents)
  }

  mutating func run() {
    let order = reversals.indices.sorted { reversals[$0].destination < reversals[$1].destination }
    each(of: order) { restorer, _, reversal in
      guard let present = reversal.present, present.kind == .folder else { return }
      try restorer.requireWay(to: reversal.path)
      try FileSystem.setPermissions(present.permissions | 0o700, of: reversal.path)
    }
    each(of: order) { try $0.clear($1, $2) }
    each(of: order.reversed()) { $0.removeFolder(of: $2) }
    each(of: order) { try $0.put($1, $2) }
    each(of: order.reversed()) { restorer, _, reversal in
      restorer.removeFolder(of: reversal)
      guard (try? restorer.requireWay(to: reversal.path)) != nil,
        (try? FileStatus(of: reversal.path, followingLink: false).kind) == .folder,
        let folder = [reversal.target, reversal.present].first(where: { $0?.kind == .folder }) ?? nil
      else { return }
      try FileSystem.setPermissions(folder.permissions, of: reversal.path)
    }
  }

  /// One that fails is left alone from then on.
  private mutating func each(of order: [Int], _ work: (inout Restorer, Int, Reversal) throws -> Void) {
    for index in order where !reversals[index].changesNothing {
      do { try work(&self, index, reversals[index]) } catch {
        let place = moved[index].flatMap {
          (try? FileSystem.rename($0, toFreeName: reversals[index].path)) == true ? nil : $0
        }
        reversals[index].leave(.failed("\(error)" + (place.map { "; the file is in \($0)" } ?? "")))
      }
    }
  }

  private mutating func clear(_ index: Int, _ reversal: Reversal) throws {
    guard let present = reversal.present.asFile else { return }
    if reversal.target?.kind != present.kind {
      _ = try bytes(at: reversal.path, expecting: present)
      return try FileSystem.remove(reversal.path)
    }
    guard reversal.destination != reversal.path else { return }
    try requireWay(to: reversal.path)
    // An editor that has the file open follows a rename, so it goes straight there if it can.
    if (try? requireWay(to: reversal.destination, making: true)) != nil,
      (try? FileSystem.rename(reversal.path, toFreeName: reversal.destination)) == true
    {
      moved[index] = reversal.destination
      return
    }
    let place = root.appending(FilePath("caretd-undo-" + String(UInt64.random(in: 0...(.max)), radix: 36)))
    try FileSystem.rename(reversal.path, to: place)
    moved[index] = place
  }

  private func removeFolder(of reversal: Reversal) {
    guard reversal.present?.kind == .folder, reversal.target?.kind != .folder,
      (try? requireWay(to: reversal.path)) != nil
    else { return }
    FileSystem.removeEmptyFolder(reversal.path)
  }

  private mutating func put(_ index: Int, _ reversal: Reversal) throws {
    guard let target = reversal.target else { return }
    let path = reversal.destination
    try requireWay(to: path, making: true)
    guard target.kind != .folder else { return try FileSystem.makeFolders(path, permissions: 0o700) }
    let present = reversal.present?.kind == target.kind ? reversal.present : nil
    if let place = moved[index], place != path {
      guard try FileSystem.rename(place, toFreeName: path) else { throw Self.overtaken }
      moved[index] = path
    }
    guard present != target else { return }
    // A change of its mode or of its bytes in place would reach the file's other names.
    let isShared = (try? FileStatus(of: path, followingLink: false).linkCount) != 1
    guard present?.content != target.content || (isShared && target.hasContent) else {
      return try FileSystem.setPermissions(target.permissions, of: path)
    }
    guard let new = contents.bytes(of: target) else { throw SystemError(message: "its text has left the journal") }
    var old = try present.map { try bytes(at: path, expecting: $0) }
    if old != nil && (target.kind == .link || isShared || (try? FileSystem.requireWritable(path)) == nil) {
      try FileSystem.remove(path)
      old = nil
    }
    guard target.kind == .file else { return try FileSystem.makeLink(path, to: FilePath(bytes: new)) }
    guard old != nil || (try? FileStatus(of: path, followingLink: false)) == nil,
      try Disk.write(new, to: path, replacing: old, former: Rights.Level(permissions: target.permissions, group: nil))
    else { throw Self.overtaken }
    if old != nil && present?.permissions != target.permissions {
      try FileSystem.setPermissions(target.permissions, of: path)
    }
  }

  private func bytes(at path: FilePath, expecting version: FileVersion) throws -> [UInt8] {
    try requireWay(to: path)
    let target = path.linkTarget
    guard (target != nil) == (version.kind == .link),
      let bytes = try? target?.bytes ?? Disk.read(path, limit: { _ in Contents.sizeLimit }),
      bytes.gitBlobID == version.content
    else { throw Self.overtaken }
    return bytes
  }

  /// Throws unless all between the root and `path` are real folders.
  private func requireWay(to path: FilePath, making: Bool = false) throws {
    guard path.parent.canonical == path.parent else { throw SystemError(message: "a link stands where a folder was") }
    if making { try FileSystem.makeFolders(path.parent, permissions: 0o777) }
  }

  private static let overtaken = SystemError(message: "somebody wrote it just now")
}
