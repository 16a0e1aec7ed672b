import CaretSystem

/// Reads and writes whole files.
package enum Disk {
  /// What the name of a file's new contents starts with, until they take its place.
  package static let temporaryPrefix = ".caretd-"

  /// Differs once a file has been written or replaced.
  package struct Stamp: Equatable, Sendable {
    package let size: Int
    package let writeTime: Duration
    private let inode: UInt64
    package let changeTime: Duration

    /// Nil if there is no file.
    package init?(_ path: FilePath) {
      guard let status = try? FileStatus(of: path) else { return nil }
      self.init(status)
    }

    init(_ status: FileStatus) {
      size = status.size
      writeTime = status.writeTime
      inode = status.inode
      changeTime = status.changeTime
    }
  }

  /// Refuses a folder, a device or a pipe without opening it, since that could block or have effects.
  /// `limit` gives the most bytes that a file may have, from its first two.
  package static func read(_ path: FilePath, limit: ([UInt8]) -> Int) throws(FileError) -> [UInt8] {
    let bytes: [UInt8]?
    do throws(SystemError) {
      try requireFile(FileStatus(of: path), at: path)
      let file: Descriptor
      do { file = try Descriptor(opening: path, for: .readingWithoutWaiting) } catch  where error.isLeased {
        file = try Descriptor(opening: path, for: .reading)
      }
      defer { file.close() }
      let status = try FileStatus(of: file)
      try requireFile(status, at: path)
      bytes = try read(file, size: status.size, limit: limit(file.peek(upTo: 2, at: 0)))
    } catch {
      throw .io(error.reworded(as: "read \(path)"))
    }
    guard let bytes else { throw .tooLarge(path.description) }
    return bytes
  }

  /// Whether what was read of a file since it had that stamp may be half of something. Nil if the system cannot say.
  package static func isBeingWritten(_ path: FilePath, since stamp: Stamp?, afresh: Bool = false) -> Bool? {
    guard stamp == Stamp(path) else { return true }
    let hasWriter = Writers.have(path, afresh: afresh)
    return stamp == Stamp(path) ? hasWriter : true
  }

  static func requireFile(_ status: FileStatus, at path: FilePath) throws(SystemError) {
    guard status.kind != .file else { return }
    throw SystemError(
      message: "\(path) is \(status.kind == .folder ? "a folder" : "a device, pipe or socket"), not a file")
  }

  /// Nil if its `size` is over the limit.
  private static func read(_ file: Descriptor, size: Int, limit: Int) throws(SystemError) -> [UInt8]? {
    guard size <= limit else { return nil }
    var bytes = try file.read(upTo: size)
    // Some files are longer than they say, and some are growing.
    while bytes.count <= limit, case let more = try file.readSome(), !more.isEmpty { bytes += more }
    return bytes
  }
}
