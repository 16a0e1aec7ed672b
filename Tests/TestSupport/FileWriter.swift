import CaretSystem
import Foundation

/// Another program that writes a file in place.
///
/// Tests share a process, and a child that one of them is starting holds all of its descriptors for a moment. The file
/// would then stay open, and its watcher would hear of the closing late. So `close` waits for that child.
package struct FileWriter {
  private let path: FilePath
  private let file: Descriptor
  /// Then there is no telling when this one has gone.
  private let isSecondWriter: Bool

  /// Makes the file if there is none. Writes go to its end.
  ///
  /// - Parameter size: how many of its bytes stay; all of them if nil.
  package init(_ path: String, keeping size: Int? = nil) throws {
    self.path = FilePath(path)
    isSecondWriter = FileSystem.hasWriter(byLease: self.path) == true
    file = try Descriptor(opening: self.path, for: .appending(permissions: 0o666))
    if let size { try file.setSize(size) }
  }

  package static func write(_ bytes: some Sequence<UInt8>, to path: String) throws {
    let writer = try FileWriter(path, keeping: 0)
    try writer.write(bytes)
    writer.close()
  }

  package func write(_ bytes: some Sequence<UInt8>) throws { try file.writeAll(Array(bytes)) }

  package func close() {
    file.close()
    while !isSecondWriter && FileSystem.hasWriter(byLease: path) == true { usleep(1000) }
  }
}
