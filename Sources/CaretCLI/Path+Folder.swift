import CaretServer

extension Path {
  /// The folder that holds `path`, with its final slash.
  static func folder(of path: String) -> String {
    path.utf8.lastIndex(of: UInt8(ascii: "/")).map { String(Substring(path.utf8[...$0])) } ?? "./"
  }
}
