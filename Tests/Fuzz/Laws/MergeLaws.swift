import CaretRebase
import TestSupport

/// The laws of merging, on edits of a program's lines.
enum MergeLaws {
  static func lines(_ choices: inout Choices) throws {
    let edits = LineEdits(isRestyled: choices.below(2) == 1) { choices.below($0) }
    try describing("\([edits.base]) was typed to \([edits.live]) and replaced by \([edits.incoming])") {
      try check(edits)
    }
  }

  private static func check(_ edits: LineEdits) throws {
    let base = Rope(edits.base)
    let typing = TextChange(from: base, to: ArraySlice(edits.live.utf8))
    let merge = Merge(
      TextChange(from: base, to: ArraySlice(edits.incoming.utf8)), into: typing.after, editedBy: typing.edits)
    let result = merge.change.after.string
    let theirSide = merge.change.after.applying(EditList(merge.conflicts.map { Edit($0.range, text: $0.incoming) }))
      .string

    try require(names("typed", in: result) == names("typed", in: edits.live), "all typing is there once")
    try require(
      names("theirs", in: theirSide) == names("theirs", in: edits.incoming), "every new word is applied or reported")
    try require(
      Set(names("base", in: theirSide)).isSubset(of: names("base", in: edits.incoming)),
      "every deletion is applied or reported")
    let (mine, kept) = (names("base", in: edits.live), names("base", in: result))
    let unedited = result.split(separator: "\n").filter { $0.contains("second") }.joined(separator: " ")
    try require(Set(names("base", in: unedited)).isSubset(of: mine), "no line is revived")
    try require(Set(names("base", in: unedited)).count == names("base", in: unedited).count, "no line is doubled")
    try require(Set(mine).intersection(names("base", in: edits.incoming)).isSubset(of: kept), "no line is lost")
    try require(result.split(separator: "\n").allSatisfy { $0.count { $0 == "=" } == 1 }, "no two lines are glued")
    for conflict in merge.conflicts where !conflict.range.isEmpty {
      try require(
        edits.live.contains(merge.change.after.string(in: conflict.range)), "a conflict has exactly the live text")
    }
    if let expected = edits.whenApart {
      try require(result == expected && merge.conflicts.isEmpty, "edits that lie apart both apply")
    }
  }

  private static func names(_ prefix: String, in text: String) -> [Substring] {
    text.split { !$0.isLetter && !$0.isNumber }.filter { $0.hasPrefix(prefix) }.sorted()
  }
}
