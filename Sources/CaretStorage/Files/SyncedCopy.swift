import CaretSystem

/// A file's new contents, complete and on the disk under a name of their own.
struct SyncedCopy {
  let path: FilePath
  /// Whether it lies beside the file and has its owner, mode and attributes, so that it could take its place.
  private(set) var canStandIn = true

  /// `old` is nil if there is no file. It then gets the `former` rights, if it has had any.
  init(of bytes: [UInt8], for target: FilePath, like old: FileStatus?, or former: Rights.Level?) throws(SystemError) {
    let name = FilePath(Disk.temporaryPrefix + String(UInt64.random(in: 0...(.max)), radix: 36))
    let purpose = Descriptor.Purpose.creating(permissions: old == nil && former == nil ? 0o666 : 0o600)
    var place = target.folder.appending(name)
    let file: Descriptor
    do {
      file = try Descriptor(opening: place, for: purpose)
    } catch {
      // A file may be writable in a folder that is not.
      guard old != nil, error.isRefusal else { throw error }
      place = FileSystem.temporaryFolder.appending(name)
      file = try Descriptor(opening: place, for: purpose)
      canStandIn = false
    }
    defer { file.close() }
    path = place
    do {
      try file.writeAll(bytes)
      if let old, canStandIn { canStandIn = (try? resemble(target, old, through: file)) != nil }
      if old == nil { try? former?.apply(to: file) }
      try file.sync()
    } catch {
      remove()
      throw error
    }
  }

  func remove() { FileSystem.removeFile(path) }

  /// The mode comes last: a change of owner clears some of its bits, and without the ACL it would grant too much.
  private func resemble(_ target: FilePath, _ old: FileStatus, through file: Descriptor) throws(SystemError) {
    let own = try FileStatus(of: file)
    if own.owner != old.owner || own.group != old.group { try file.setOwner(old.owner, group: old.group) }
    try ExtendedAttributes(of: target).apply(to: file, at: path)
    try file.setPermissions(old.permissions)
  }
}
