import CaretSystem
import CaretText

/// A file that Codex's `apply_patch` changes, with the first lines in a row that it removes and adds.
///
///     *** Update File: a.py
///     @@
///     -old
///     +new
struct PatchedFile {
  private static let headings = ["*** Update File: ", "*** Add File: "]

  let path: FilePath
  private(set) var old: ArraySlice<UInt8> = []
  private(set) var new: ArraySlice<UInt8> = []

  static func all(in patch: ArraySlice<UInt8>) -> [PatchedFile] {
    let lines = LineEnding.lf.applied(to: patch).split(separator: .lf, omittingEmptySubsequences: false)
    let (minus, plus) = (UInt8(ascii: "-"), UInt8(ascii: "+"))
    return lines.indices.compactMap { index in
      guard let heading = headings.first(where: { lines[index].starts(with: $0.utf8) }), !lines[index].contains(0)
      else { return nil }
      let isChange = { (line: ArraySlice<UInt8>) in line.first == minus || line.first == plus }
      let first = lines[(index + 1)...].drop { !isChange($0) && !$0.starts(with: "*** ".utf8) }.prefix(while: isChange)
      let side = { (mark: UInt8) in ArraySlice(first.filter { $0.first == mark }.flatMap { $0.dropFirst() + [.lf] }) }
      return PatchedFile(
        path: FilePath(bytes: lines[index].dropFirst(heading.utf8.count)), old: side(minus), new: side(plus))
    }
  }
}

extension PatchedFile {
  /// Every file that a patch adds, changes, deletes or moves.
  static func names(in patch: ArraySlice<UInt8>) -> [FilePath] {
    let marks = ["Add File", "Update File", "Delete File", "Move to"].map { "*** \($0): ".utf8 }
    return patch.split(whereSeparator: \.isLineBreak).compactMap { line in
      marks.first { line.starts(with: $0) && line.count > $0.count }.map { FilePath(bytes: line.dropFirst($0.count)) }
    }
  }
}
