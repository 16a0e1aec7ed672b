import CaretStorage
import CaretSystem

/// What a work tree's index says of its files.
struct GitIndex {
  struct Entry {
    let content: [UInt8]
    /// The file as git last found it to hold that blob, or nil if it must be read to know.
    fileprivate var seen: (changed: Duration, written: Duration, size: Int)?

    /// Whether the file still has the very bytes of the blob.
    func vouches(for status: FileStatus) -> Bool {
      seen.map { $0 == (status.changeTime, status.writeTime, status.size) } ?? false
    }
  }

  /// With any of these, a file's bytes may differ from its blob's.
  private static let conversions = ["text", "eol", "crlf", "filter", "ident", "working-tree-encoding"]

  /// By absolute path.
  private(set) var entries: [FilePath: Entry] = [:]
  /// Those that hold an entry.
  private(set) var folders: Set<FilePath> = []

  init() {}

  /// Nil if git cannot read it. `git status` would answer more simply, but may run the repository's filters.
  init?(of root: FilePath) {
    let time =
      Git.folder(of: root.appending(Git.name)).flatMap { Disk.Stamp($0.appending("index")) }?.writeTime ?? .zero
    let converted = Once { Self.convertedFiles(in: root) }
    _ = Threads.start { _ = converted.value }
    guard let listing = Git.output(in: root, ["ls-files", "--stage", "--debug", "-z"]) else { return nil }
    // "MODE ID STAGE\tPATH\0", and then five lines with nine numbers and the flags.
    var rest = listing[...]
    while let tab = rest.firstIndex(of: UInt8(ascii: "\t")), let end = rest[tab...].firstIndex(of: 0) {
      let (head, path) = (rest[..<tab], root.appending(FilePath(bytes: rest[(tab + 1)..<end])))
      rest = rest[(end + 1)...]
      let numbers = (0..<9).map { _ in Self.takeNumber(from: &rest) }
      let hasFlags = !rest.starts(with: "\tflags: 0\n".utf8)
      rest = rest.drop { $0 != UInt8(ascii: "\n") }.dropFirst()
      let times = [0, 2].map { Duration.seconds(numbers[$0]) + .nanoseconds(numbers[$0 + 1]) }
      // A file as young as the index may have changed again within the same tick.
      let isSure = !hasFlags && times[1] < time && times[0] < time
      entries[path] = Entry(
        content: Self.bytes(ofHexadecimal: head.dropFirst(7).dropLast(2)),
        seen: isSure ? (times[0], times[1], numbers[8]) : nil)
      for folder in path.ancestors { guard folder != root, folders.insert(folder).inserted else { break } }
    }
    for path in converted.value ?? Array(entries.keys) { entries[path]?.seen = nil }
  }

  mutating func add(_ other: GitIndex) {
    entries.merge(other.entries) { $1 }
    folders.formUnion(other.folders)
  }

  /// Nil for all of them.
  private static func convertedFiles(in root: FilePath) -> [FilePath]? {
    let autocrlf = Git.output(in: root, ["config", "--type=bool-or-str", "core.autocrlf"]) ?? []
    guard autocrlf.isEmpty || autocrlf.starts(with: "false".utf8) else { return nil }
    let plain = ":(exclude,attr:" + conversions.map { "!" + $0 }.joined(separator: " ") + ")"
    return Git.output(in: root, ["ls-files", "-z", "--", Argument(plain)])?.split(separator: 0).map {
      root.appending(FilePath(bytes: $0))
    }
  }

  private static func takeNumber(from bytes: inout ArraySlice<UInt8>) -> Int {
    let digits = UInt8(ascii: "0")...UInt8(ascii: "9")
    bytes = bytes.drop { !digits.contains($0) }
    var number = 0
    while let byte = bytes.first, digits.contains(byte) {
      number = (number * 10 + Int(bytes.removeFirst() - digits.lowerBound)) & 0xFFFF_FFFF
    }
    return number
  }

  private static func bytes(ofHexadecimal digits: ArraySlice<UInt8>) -> [UInt8] {
    let value = { (index: Int) in (digits[index] & 15) &+ (digits[index] >> 6) &* 9 }
    return stride(from: digits.startIndex, to: digits.endIndex - 1, by: 2).map { value($0) << 4 | value($0 + 1) }
  }
}
