import CaretSystem

/// The last step of a save: the copy's contents become the file's, unless somebody else got there first.
///
/// Each way gives false then, and leaves the other's write alone. The copy is removed, unless an error names it.
struct Substitution {
  /// How long a writer that opened the copy by the file's name is waited for.
  private static let patience = Duration.seconds(1)
  /// How long others are given to close a file that is to be overwritten.
  private static let moment = Duration.milliseconds(100)

  let target: FilePath
  /// What the file must still hold.
  let expected: [UInt8]
  let copy: SyncedCopy
  /// What the copy holds.
  let bytes: [UInt8]

  func create() throws(SystemError) -> Bool {
    defer { copy.remove() }
    return try FileSystem.rename(copy.path, toFreeName: target)
  }

  func replace() throws(SystemError) -> Bool {
    let ours = try? FileStatus(of: copy.path)
    guard !Writers.stillHave(target), let old = try? FileStatus(of: target), contents(of: target) == expected,
      isUnwritten(target, since: old)
    else {
      copy.remove()
      return false
    }
    // Renaming would part a file from its other hard links.
    guard copy.canStandIn && old.linkCount == 1 else { return try overwrite() }
    do {
      guard try exchange() else {
        guard Writers.have(target, afresh: true) != true && isUnwritten(target, since: old) else {
          copy.remove()
          return false
        }
        try FileSystem.rename(copy.path, to: target)
        return true
      }
    } catch {
      if error.isMountPoint || error.isRefusal { return try overwrite() }
      copy.remove()
      guard error.isNoSuchName else { throw error }
      return false
    }
    // The old file now has the copy's name. Nobody new can open it, so this look at it is the last word.
    let isSaved = isUntouched(copy.path, since: old)
    if !isSaved { try putBack(ours) }
    copy.remove()
    // So that the next attempt does not swap the files again while that writer stays.
    if !isSaved { _ = Writers.have(target, afresh: true) }
    return isSaved
  }

  /// Watchers hear of the first file's move first. The other way round, they would see the target come and then go, and
  /// take it for deleted, or hear nothing at all.
  private func exchange() throws(SystemError) -> Bool { try FileSystem.exchange(target, with: copy.path) }

  /// Undoes the exchange. In the moment that it lasted, a third write may have gone to the copy.
  private func putBack(_ ours: FileStatus?) throws(SystemError) {
    let stranded = SystemError(message: "\(target) was written while it was saved; one version is in \(copy.path)")
    guard (try? exchange()) == true else { throw stranded }
    if let ours, isUntouched(copy.path, since: ours) { return }
    guard retrying(for: Self.patience, { FileSystem.hasWriter(byLease: copy.path) == true ? nil : () }) != nil,
      let written = contents(of: copy.path), written.starts(with: bytes),
      let file = try? Descriptor(opening: target, for: .appending(permissions: 0o600))
    else { throw stranded }
    defer { file.close() }
    do { try file.writeAll(Array(written.dropFirst(bytes.count))) } catch { throw stranded }
  }

  /// Writes in place, now that the copy is safe. Only a lease can keep another write from being mixed up with this one. So
  /// here, and nowhere else, an `open` that will not wait can fail.
  private func overwrite() throws(SystemError) -> Bool {
    var hasBegun = false
    do throws(SystemError) {
      if let file = try openAlone() {
        defer { file.close() }
        defer { file.letOthersIn() }
        if file.peek(upTo: expected.count + 1, at: 0) == expected {
          try makeRoom(in: file)
          hasBegun = true
          try file.writeAll(bytes)
          if bytes.count < expected.count { try file.setSize(bytes.count) }
        }
        // Syncing can take seconds, and changes nothing.
        file.letOthersIn()
        try file.sync()
      }
    } catch {
      guard hasBegun else {
        copy.remove()
        throw error
      }
      throw SystemError(message: "\(error.reworded(as: "save \(target)")); the whole text is in \(copy.path)")
    }
    copy.remove()
    return hasBegun
  }

  /// Nil while another writer has the file. A reader may stay for ever, and then the save goes on with no lease.
  private func openAlone() throws(SystemError) -> Descriptor? {
    let file = try Descriptor(opening: target, for: .overwriting)
    let isAlone = { file.keepOthersOut() || FileSystem.isRemote(target) ? () : nil }
    if retrying(for: Self.moment, isAlone) != nil { return file }
    file.close()
    guard FileSystem.hasWriter(byLease: target) != true else { return nil }
    let reopened = try Descriptor(opening: target, for: .overwriting)
    _ = reopened.keepOthersOut()
    return reopened
  }

  private func makeRoom(in file: Descriptor) throws(SystemError) {
    do {
      if bytes.count > expected.count { try file.reserve(size: bytes.count) }
    } catch {
      try? file.setSize(expected.count)
      throw error
    }
  }

  private func contents(of path: FilePath) -> [UInt8]? { try? Disk.read(path) { _ in TextFile.largest } }

  /// For the file that has the copy's name.
  private func isUntouched(_ path: FilePath, since old: FileStatus) -> Bool {
    FileSystem.hasWriter(byLease: path) != true && isUnwritten(path, since: old)
  }

  /// A rename changes a file's change time, so this goes by the time of its last write.
  private func isUnwritten(_ path: FilePath, since old: FileStatus) -> Bool {
    guard let now = try? FileStatus(of: path) else { return false }
    return now.inode == old.inode && now.size == old.size && now.writeTime == old.writeTime
  }
}
