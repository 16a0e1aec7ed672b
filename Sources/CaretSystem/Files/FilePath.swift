/// The name of a file, as the system has it: bytes, which need not be UTF-8.
///
/// A `String` will not do. It takes "é" as one scalar and as two for equal, and those are two files.
package struct FilePath: Hashable, Sendable {
  package static var root: FilePath { "/" }
  private static var slash: UInt8 { UInt8(ascii: "/") }

  package let bytes: [UInt8]

  package init(bytes: some Sequence<UInt8>) { self.bytes = Array(bytes) }

  package init(_ string: some StringProtocol) { self.init(bytes: string.utf8) }

  init(cString: UnsafePointer<CChar>) {
    let count = (0...).first { cString[$0] == 0 } ?? 0
    self.init(bytes: UnsafeRawBufferPointer(start: cString, count: count))
  }

  /// For a C function.
  package var cString: [CChar] {
    var string = [CChar](repeating: 0, count: bytes.count + 1)
    string.withUnsafeMutableBytes { $0.copyBytes(from: bytes) }
    return string
  }

  package var isAbsolute: Bool { bytes.first == Self.slash }

  /// The names between its slashes.
  package var components: [FilePath] { bytes.split(separator: Self.slash).map(FilePath.init(bytes:)) }

  /// The folder that holds it, with its final slash.
  package var folder: FilePath { bytes.lastIndex(of: Self.slash).map { FilePath(bytes: bytes[...$0]) } ?? "./" }

  /// The same without that slash, so that it equals the folder's own path.
  package var parent: FilePath {
    FilePath(bytes: bytes[..<max(bytes.lastIndex(of: Self.slash) ?? 0, min(1, bytes.count))])
  }

  /// What follows its last slash.
  package var name: FilePath { FilePath(bytes: bytes[(bytes.lastIndex(of: Self.slash).map { $0 + 1 } ?? 0)...]) }

  /// The folders above an absolute path, the nearest first.
  package var ancestors: some Sequence<FilePath> { sequence(first: parent) { $0 == .root ? nil : $0.parent } }

  /// Whether it is that folder, or lies under it.
  package func isInside(_ folder: FilePath) -> Bool {
    folder == .root
      || (bytes.starts(with: folder.bytes)
        && (bytes.count == folder.bytes.count || bytes[folder.bytes.count] == Self.slash))
  }

  /// From a folder that it lies under.
  package func relative(to folder: FilePath) -> FilePath { FilePath(bytes: bytes.dropFirst(folder.bytes.count + 1)) }

  /// The path of `name` in this folder. An absolute `name` needs no folder, and stays as it is.
  package func appending(_ name: FilePath) -> FilePath {
    name.isAbsolute ? name : FilePath(bytes: bytes + (bytes.last == Self.slash ? [] : [Self.slash]) + name.bytes)
  }

  /// With a longer last name, such as "socket.lock" for "socket".
  package func adding(suffix: String) -> FilePath { FilePath(bytes: bytes + suffix.utf8) }
}

extension FilePath: ExpressibleByStringLiteral, CustomStringConvertible {
  package init(stringLiteral value: String) { self.init(value) }

  /// For a person to read. Bytes that are not UTF-8 show as U+FFFD, so it may not name the same file.
  package var description: String { String(decoding: bytes, as: UTF8.self) }
}

/// By bytes, so that a folder comes before what it holds.
extension FilePath: Comparable {
  package static func < (a: FilePath, b: FilePath) -> Bool { a.bytes.lexicographicallyPrecedes(b.bytes) }
}
