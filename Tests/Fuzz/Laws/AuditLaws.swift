import CaretRebase
import TestSupport

/// The audit passes the right result of a merge, and none in which a line was lost, doubled or revived.
enum AuditLaws {
  static func spoiling(_ choices: inout Choices) throws {
    let edits = LineEdits(isRestyled: false) { choices.below($0) }
    guard let right = edits.whenApart else { return }
    let change = { (text: String) in TextChange(from: Rope(edits.base), to: ArraySlice(text.utf8)) }
    let (typing, incoming) = (change(edits.live), change(edits.incoming))
    let spoilt = spoil(right, base: edits.base, &choices)
    try describing("\([edits.base]) was typed to \([edits.live]) and replaced by \([edits.incoming])") {
      try require(Audit.accepts(ArraySlice(right.utf8), typing: typing, incoming: incoming), "it passes \([right])")
      try require(
        spoilt == right || !Audit.accepts(ArraySlice(spoilt.utf8), typing: typing, incoming: incoming),
        "it refuses \([spoilt])")
    }
  }

  private static func spoil(_ text: String, base: String, _ choices: inout Choices) -> String {
    var lines = text.split(separator: "\n")
    guard !lines.isEmpty else { return base }
    let place = choices.below(lines.count)
    switch choices.below(3) {
    case 0: lines.remove(at: place)
    case 1: lines.insert(lines[place], at: choices.below(lines.count + 1))
    default: lines.insert(choices.pick(base.split(separator: "\n")), at: place)
    }
    return lines.map { $0 + "\n" }.joined()
  }
}
