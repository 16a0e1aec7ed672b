import CaretRebase
import CaretSystem
import CaretText

/// Shows a change of settings, which may hold keys and tokens even on the changed lines. So it has no context, and
/// prints `…` for each stretch with words that `caretd setup` does not write itself.
struct SettingsDiff {
  private let known: Set<ArraySlice<UInt8>>

  /// `texts` are all that a set-up writes where there are no settings.
  init(knowing texts: [[UInt8]]) { known = Set(texts.flatMap { $0.split(whereSeparator: Self.isSyntax) }) }

  func unified(_ file: FilePath, from before: [UInt8], to after: [UInt8]) -> String {
    let hunks = LineDiff(TextChange(from: Rope(before[...]), to: after[...])).hunks(context: 0)
    let lines = hunks.split(separator: .lf).map { line in
      String(
        utf8: line.first.map("+-".utf8.contains) == true
          ? Array(line.prefix(1)) + masked(line.dropFirst()) : Array(line))
    }
    return (["--- \(file)", "+++ \(file)"] + lines).map { $0 + "\n" }.joined()
  }

  private func masked(_ line: ArraySlice<UInt8>) -> [UInt8] {
    var shown: [UInt8] = []
    var (end, isHiding) = (line.startIndex, false)
    for word in line.split(whereSeparator: Self.isSyntax) {
      let isKnown = known.contains(word)
      if isKnown || !isHiding { shown += line[end..<word.startIndex] + (isKnown ? Array(word) : Array("…".utf8)) }
      (end, isHiding) = (word.endIndex, !isKnown)
    }
    return shown + line[end...]
  }

  private static func isSyntax(_ byte: UInt8) -> Bool { byte.isWhitespace || #"{}[],:=""#.utf8.contains(byte) }
}
