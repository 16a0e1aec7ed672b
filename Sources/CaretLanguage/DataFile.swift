import CaretSystem
import CaretText

/// A file of lines that is read in small pieces, so that opening it costs nothing.
final class DataFile {
  /// A longer line is cut here.
  private static let longestLine = 1 << 16
  private static let pieceSize = 512

  private let file: Descriptor
  private let size: Int

  init?(_ path: FilePath) {
    guard let file = try? Descriptor(opening: path, for: .reading) else { return nil }
    self.file = file
    size = (try? FileStatus(of: file).size) ?? 0
  }

  deinit { file.close() }

  /// The bytes from `offset` up to the next line feed.
  func line(at offset: Int) -> [UInt8] {
    var line: [UInt8] = []
    while line.count < Self.longestLine {
      let piece = file.peek(upTo: Self.pieceSize, at: offset + line.count)
      let part = piece.prefix { $0 != .lf }
      line += part
      if piece.isEmpty || part.count < piece.count { break }
    }
    return line
  }

  var lines: [ArraySlice<UInt8>] { file.peek(upTo: size, at: 0).split(whereSeparator: \.isLineBreak) }

  /// `count` lines from all over the file, never its first. Those of a short file come more than once.
  func sample(count: Int) -> [[UInt8]] { (0..<count).map { line(at: lineStart(from: 1 + size * $0 / count)) } }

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
