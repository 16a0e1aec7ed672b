import CaretRebase
import CaretStorage
import CaretSystem

/// A turn in the form that `git diff` prints.
package struct Patch {
  /// The lines that are about one file, counted from 0.
  package struct Section {
    package let file: TurnFile
    package let lines: Range<Int>
    /// The file as the turn alone left it.
    let result: FileVersion?
  }

  package private(set) var bytes: [UInt8] = []
  package private(set) var sections: [Section] = []
  private let root: FilePath
  private let isExact: Bool
  private let contents: Contents

  /// It is UTF-8 in any case.
  ///
  /// - Parameter isExact: whether `git apply` must take it. If not, each text is shown as an editor shows it.
  package init(of files: [TurnFile], in root: FilePath, isExact: Bool, _ contents: Contents) {
    (self.root, self.isExact, self.contents) = (root, isExact, contents)
    var line = 0
    // A file that takes a folder's place can be made only when that is empty.
    let shown = files.filter { !$0.isFolder }
    for file in shown.filter({ $0.before?.kind != .folder }) + shown.filter({ $0.before?.kind == .folder }) {
      let result = file.ownResult(contents)
      let text = self.text(of: file, from: file.before.asFile, to: result.asFile)
      let count = text.count { $0 == .lf }
      sections.append(Section(file: file, lines: line..<line + count, result: result))
      bytes += text
      line += count
    }
  }

  /// The file that a line is about, with only the change of that line's hunk if `isHunk`. Nil if there is none.
  package func part(at line: Int, isHunk: Bool) -> TurnFile? {
    guard let section = sections.first(where: { $0.lines.contains(line) }) else { return nil }
    let file = section.file
    guard isHunk, let old = contents.text(of: file.before, at: file.path), let result = section.result,
      let new = contents.text(of: result, at: file.path)
    else { return file }
    let lines = bytes.split(separator: .lf, omittingEmptySubsequences: false)
    guard let head = lines[section.lines.lowerBound...line].last(where: { $0.starts(with: "@@ -".utf8) }) else {
      return nil
    }
    // Such as "@@ -4,7 +4 @@". An empty span is named by the line before it.
    let spans = String(utf8: head).split(separator: " ")[1...2].map { word -> Range<Int> in
      let numbers = word.dropFirst().split(separator: ",").compactMap { Int($0) } + [1]
      let start = numbers[1] == 0 ? numbers[0] : numbers[0] - 1
      return start..<start + numbers[1]
    }
    let (before, after) = (Rope(old.text), Rope(new.text))
    var reverted = after.lfLines(in: 0..<after.count)
    let earlier = before.lfLines(in: 0..<before.count)
    reverted.replaceSubrange(
      spans[1].clamped(to: reverted.indices), with: earlier[spans[0].clamped(to: earlier.indices)])
    guard let bytes = try? new.encoding.bytes(of: Rope(ArraySlice(reverted.joined()))) else { return nil }
    var step = Step(file.path, from: result, to: result)
    step.before?.content = contents.hold(bytes)
    step.id = file.steps[file.steps.count - 1].id
    return TurnFile([step])
  }

  private func text(of file: TurnFile, from before: FileVersion?, to after: FileVersion?) -> [UInt8] {
    let (source, path) = ((file.from ?? file.path).relative(to: root).bytes, file.path.relative(to: root).bytes)
    let note = { (words: String) in Array("# \(LineDiff.quoted(path)): \(words)\n".utf8) }
    var text = file.isUncertain ? note("another command ran meanwhile, so its writer is uncertain") : []
    guard before != after || source != path else { return text }
    if let before, let after, before.kind != after.kind {
      return text + diff(source, source, from: before, to: nil, file) + diff(path, path, from: nil, to: after, file)
    }
    if before?.content != after?.content,
      let lacking = [before, after].first(where: { $0 != nil && contents.bytes(of: $0) == nil })
    {
      return text + note("\(file.status.rawValue), but not recorded (\((lacking?.omission ?? .lost).rawValue))")
    }
    let own = diff(source, path, from: before, to: after, file)
    if own.isEmpty, let before, let after {
      text += note("mode \(String(before.permissions, radix: 8)) became \(String(after.permissions, radix: 8))")
    }
    return text + own
  }

  private func diff(
    _ source: [UInt8], _ path: [UInt8], from before: FileVersion?, to after: FileVersion?, _ file: TurnFile
  )
    -> [UInt8]
  {
    let (a, b) = (LineDiff.quoted("a/".utf8 + source), LineDiff.quoted("b/".utf8 + path))
    var head = ""
    switch (before?.gitMode, after?.gitMode) {
    case (nil, let mode?): head += "new file mode \(mode)\n"
    case (let mode?, nil): head += "deleted file mode \(mode)\n"
    case (let old?, let new?) where old != new: head += "old mode \(old)\nnew mode \(new)\n"
    default: break
    }
    if source != path { head += "rename from \(LineDiff.quoted(source))\nrename to \(LineDiff.quoted(path))\n" }
    let title = "diff --git \(a) \(b)\n"
    guard before?.content != after?.content else { return head.isEmpty ? [] : Array((title + head).utf8) }

    let (old, new) = (contents.bytes(of: before) ?? [], contents.bytes(of: after) ?? [])
    let isPlain = [old, new].allSatisfy { $0[...].isUTF8 && !$0.contains(0) }
    let change =
      isPlain ? TextChange(from: Rope(old[...]), to: new[...]) : contents.change(from: before, to: after, at: file.path)
    let hunks = change.map { LineDiff($0).hunks() } ?? []
    let names = "--- \(before == nil ? "/dev/null" : a)\n+++ \(after == nil ? "/dev/null" : b)\n"
    if isPlain || (!isExact && !hunks.isEmpty) {
      let mode =
        head.isEmpty && after?.kind == .link
        ? "index \(old.gitBlobID.hexadecimal)..\(new.gitBlobID.hexadecimal) 120000\n" : ""
      return Array((title + head + mode + (hunks.isEmpty ? "" : names)).utf8) + hunks
    }
    guard isExact else { return Array((title + head + "Binary files \(a) and \(b) differ\n").utf8) }
    // Git gets the bytes, and a reader the text, as a comment.
    let comment = hunks.split(separator: .lf).flatMap { "# ".utf8 + $0 + [.lf] }
    let ids = [(before, old), (after, new)].map {
      ($0 == nil ? [UInt8](repeating: 0, count: 20) : $1.gitBlobID).hexadecimal
    }
    return comment + (title + head + "index \(ids[0])..\(ids[1])\nGIT binary patch\n").utf8 + BinaryPatch.literal(new)
  }
}

extension FileVersion {
  /// Git knows only these.
  fileprivate var gitMode: String { kind == .link ? "120000" : permissions & 0o100 == 0 ? "100644" : "100755" }
}
