import CaretText
import Glibc

/// A file of lines that is read in small pieces, so that opening it costs nothing.
final class DataFile {
  /// A longer line is cut here.
  private static let longestLine = 1 << 16
  private static let pieceSize = 512

  private let descriptor: Int32
  private let size: Int

  init?(_ path: String) {
    descriptor = open(path, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { return nil }
    size = max(0, lseek(descriptor, 0, SEEK_END))
  }

  deinit { if descriptor >= 0 { close(descriptor) } }

  /// The bytes from `offset` up to the next line feed.
  func line(at offset: Int) -> [UInt8] {
    var line: [UInt8] = []
    var piece = [UInt8](repeating: 0, count: Self.pieceSize)
    while line.count < Self.longestLine {
      let count = pread(descriptor, &piece, piece.count, offset + line.count)
      guard count > 0 else { break }
      let part = piece[..<count].prefix { $0 != .lf }
      line += part
      if part.count < count { break }
    }
    return line
  }

  /// In a file sorted by bytes: the further fields of each line whose first field is `key`.
  func records(for key: String) -> [[Substring]] {
    let prefix = Array(key.utf8) + [.space]
    var start = lineStart(from: (0..<size).partitionPoint { isAtOrPast(prefix, from: $0) })
    var records: [[Substring]] = []
    while case let line = line(at: start), line.starts(with: prefix) {
      records.append(String(utf8: line.dropFirst(prefix.count)).split(whereSeparator: \.isWhitespace))
      start += line.count + 1
    }
    return records
  }

  private func lineStart(from offset: Int) -> Int { offset == 0 ? 0 : offset + line(at: offset - 1).count }

  private func isAtOrPast(_ prefix: [UInt8], from offset: Int) -> Bool {
    let start = lineStart(from: offset)
    return start >= size || !line(at: start).lexicographicallyPrecedes(prefix)
  }
}

/// The rest of what the language services ask of the system.
enum Host {
  static func variable(_ name: String) -> String? {
    getenv(name).map { String(cString: $0) }.flatMap { $0.isEmpty ? nil : $0 }
  }

  static func isReadable(_ path: String) -> Bool { access(path, R_OK) == 0 }

  /// The sorted names in a folder; none if it cannot be read.
  static func names(in folder: String) -> [String] {
    guard let stream = opendir(folder) else { return [] }
    defer { closedir(stream) }
    var names: [String] = []
    while let entry = readdir(stream), let offset = MemoryLayout<dirent>.offset(of: \.d_name) {
      names.append(String(cString: (UnsafeRawPointer(entry) + offset).assumingMemoryBound(to: CChar.self)))
    }
    return names.sorted()
  }
}
