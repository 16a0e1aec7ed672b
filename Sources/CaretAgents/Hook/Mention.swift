import CaretSystem
import CaretText

/// A file that a prompt names as `@src/a.py`, `@"a b.py"`, `@a\ b.py` or `@a.py#L3-9`. The agent reads it with no tool.
struct Mention {
  private static let most = 20
  private static let longest = 4096

  let path: FilePath
  let isPartial: Bool

  /// Only those that name a file.
  static func all(in prompt: ArraySlice<UInt8>, from folder: FilePath) -> [Mention] {
    let starts = prompt.indices.lazy.filter {
      prompt[$0] == UInt8(ascii: "@") && ($0 == prompt.startIndex || !prompt[$0 - 1].isWordByte)
    }
    return Array(starts.compactMap { Mention(prompt[($0 + 1)...].prefix(longest), from: folder) }.prefix(most))
  }

  private init?(_ rest: ArraySlice<UInt8>, from folder: FilePath) {
    let (quote, backslash) = (UInt8(ascii: "\""), UInt8(ascii: "\\"))
    let end = rest.indices.first { rest[$0].isWhitespace && ($0 == rest.startIndex || rest[$0 - 1] != backslash) }
    let whole =
      rest.first == quote
      ? Array(rest.dropFirst().prefix { $0 != quote }) : rest[..<(end ?? rest.endIndex)].filter { $0 != backslash }
    let lines = whole.firstRange(of: "#L".utf8)
    let name = whole[..<(lines?.lowerBound ?? whole.count)]
    // The sentence may go on with a comma or a bracket.
    let marks = name.reversed().prefix { !$0.isWordByte }.count
    let paths = (0...min(marks, 3)).map { FilePath(bytes: name.dropLast($0)) }
    guard !name.contains(0),
      let path = paths.first(where: { (try? FileStatus(of: folder.appending($0)).kind) == .file })
    else { return nil }
    self.path = path
    isPartial = lines != nil
  }
}
