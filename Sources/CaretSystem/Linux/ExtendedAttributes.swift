import CLinux
import Glibc

/// A file's extended attributes, among which Linux keeps its ACL and its security label.
package struct ExtendedAttributes {
  /// Linux's limit for a value, and for the list of names.
  private static let longest = 64 << 10

  /// Like the name of a file, that of an attribute is bytes.
  private var values: [FilePath: [UInt8]] = [:]

  /// None on a file system that has no such thing.
  package init(of path: FilePath) throws(SystemError) {
    var room = [UInt8](repeating: 0, count: Self.longest)
    let length = caret_list_attributes(path.cString, &room, Self.longest)
    guard length >= 0 || errno == ENOTSUP else { throw SystemError("list the attributes of \(path)") }
    for name in room.prefix(max(0, length)).split(separator: 0).map(FilePath.init(bytes:)) {
      let count = caret_get_attribute(path.cString, name.cString, &room, Self.longest)
      guard count >= 0 else { throw SystemError("read \(name) of \(path)") }
      values[name] = Array(room[..<count])
    }
  }

  /// Gives the file at `path`, which is open as `file`, these and no others. A new file may have inherited some.
  package func apply(to file: Descriptor, at path: FilePath) throws(SystemError) {
    let present = try ExtendedAttributes(of: path).values
    for name in present.keys where values[name] == nil {
      try check(caret_remove_attribute(file.number, name.cString), orFailTo: "remove \(name)")
    }
    for (name, value) in values where present[name] != value {
      try check(caret_set_attribute(file.number, name.cString, value, value.count), orFailTo: "set \(name)")
    }
  }
}
