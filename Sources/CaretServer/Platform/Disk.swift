import Glibc

/// Reads and writes whole files.
enum Disk {
  /// Differs once a file has been written or replaced.
  struct Stamp: Equatable {
    let size: Int
    private let fields: [Int]

    /// Nil if there is no file.
    init?(_ path: String) {
      var status = stat()
      guard stat(path, &status) == 0 else { return nil }
      size = status.st_size
      fields = [Int(truncatingIfNeeded: status.st_ino), status.st_ctim.tv_sec, status.st_ctim.tv_nsec]
    }
  }

  /// Refuses a folder, a device or a pipe without opening it, since that could block or have effects.
  /// `limit` gives the most bytes that a file may have, from its first two.
  static func read(_ path: String, limit: ([UInt8]) -> Int) throws(FileError) -> [UInt8] {
    var status = stat()
    guard stat(path, &status) == 0 else { throw .io(SystemError("read \(path)")) }
    guard status.kind == S_IFREG else { throw notRegular(path, status) }
    let file = try FileError.wrapping { () throws(SystemError) in
      try Descriptor(open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY), orFailTo: "read \(path)")
    }
    defer { file.close() }
    guard let opened = file.status, opened.kind == S_IFREG else { throw notRegular(path, status) }
    var head: [UInt8] = [0, 0]
    _ = pread(file.number, &head, head.count, 0)
    let limit = limit(head)
    guard opened.st_size <= limit else { throw .tooLarge(path) }
    return try FileError.wrapping { () throws(SystemError) in
      var bytes = try file.read(upTo: opened.st_size)
      // Some files are longer than they say, and some are growing.
      while bytes.count <= limit, case let more = try file.read(upTo: 64 << 10), !more.isEmpty { bytes += more }
      return bytes
    }
  }

  /// Writes a complete, synced copy beside the file and renames it into place, so that the file is always whole.
  /// Symbolic links stay, and so do the mode and, where permitted, the owner.
  ///
  /// Renaming would part a file from its other hard links, so such a file is overwritten once the copy is safe.
  static func write(_ bytes: [UInt8], to path: String) throws(SystemError) {
    guard let target = Path.entries(leadingTo: path).last else { throw SystemError("save \(path)", code: EISDIR) }
    var old = stat()
    let exists = stat(target.path, &old) == 0
    guard !exists || old.kind == S_IFREG else { throw SystemError(message: notRegular(path, old).description) }
    guard exists ? access(target.path, W_OK) == 0 : errno == ENOENT else { throw SystemError("save \(path)") }
    let copy = Path.Entry(folder: target.folder, name: ".caretd-\(String(UInt64.random(in: 0...(.max)), radix: 36))")
      .path
    let file = try Descriptor(open(copy, O_WRONLY | O_CREAT | O_EXCL, exists ? 0o600 : 0o666), orFailTo: "save \(path)")
    defer { file.close() }
    do throws(SystemError) {
      try fill(file, with: bytes, path: path)
      if exists {
        if fchown(file.number, old.st_uid, old.st_gid) != 0 { _ = fchown(file.number, uid_t.max, old.st_gid) }
        guard fchmod(file.number, old.st_mode & 0o7777) == 0 else { throw SystemError("keep the mode of \(path)") }
      }
      guard fsync(file.number) == 0 else { throw SystemError("save \(path)") }
      if exists && old.st_nlink > 1 {
        try overwrite(target.path, with: bytes, size: old.st_size)
        unlink(copy)
      } else if rename(copy, target.path) != 0 {
        throw SystemError("save \(path)")
      }
    } catch {
      unlink(copy)
      throw error
    }
    guard let folder = try? Descriptor(open(target.folder, O_RDONLY | O_DIRECTORY), orFailTo: "sync") else { return }
    fsync(folder.number)
    folder.close()
  }

  private static func overwrite(_ path: String, with bytes: [UInt8], size: Int) throws(SystemError) {
    let file = try Descriptor(open(path, O_WRONLY), orFailTo: "save \(path)")
    defer { file.close() }
    if bytes.count > size, case let code = posix_fallocate(file.number, 0, bytes.count), code != 0 {
      _ = ftruncate(file.number, size)
      throw SystemError("save \(path)", code: code)
    }
    try fill(file, with: bytes, path: path)
    guard ftruncate(file.number, bytes.count) == 0, fsync(file.number) == 0 else { throw SystemError("save \(path)") }
  }

  private static func fill(_ file: Descriptor, with bytes: [UInt8], path: String) throws(SystemError) {
    do { try file.writeAll(bytes) } catch { throw SystemError("save \(path)", code: error.code) }
  }

  private static func notRegular(_ path: String, _ status: stat) -> FileError {
    .io(
      SystemError(message: "\(path) is \(status.kind == S_IFDIR ? "a folder" : "a device, pipe or socket"), not a file")
    )
  }
}
