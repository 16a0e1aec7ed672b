import CaretClient
import CaretRPC
import CaretRebase

/// What `caret/write` answered.
struct WriteResult {
  enum Outcome: String, CaseIterable {
    case written, unchanged, unsaved, noFile
  }

  let outcome: Outcome
  let conflicts: [Conflict]
  /// The document afterwards.
  let text: Rope
  private let changed: [Range<Int>]

  init(_ result: Field) throws {
    let text = Rope(try result["text"].text())
    self.text = text
    outcome = try result["outcome"].choice()
    conflicts = try result["conflicts"].elements().map(Conflict.init)
    changed = try result["changed"].elements().map { text.offsets(of: try Span($0)) }
  }

  /// The text that was sent, with each refused part as it was before. A write that is made from this meets the same
  /// conflict again, unless it takes in what the user has there.
  func withoutConflicts(_ sent: Rope) -> Rope {
    guard !conflicts.isEmpty else { return sent }
    var forcing = EditList()
    var refusing = EditList()
    var done = 0
    for conflict in conflicts {
      let range = text.offsets(of: conflict.span)
      guard range.lowerBound >= done else { continue }
      let start = range.lowerBound + forcing.growth
      forcing.append(range, text: conflict.incoming)
      refusing.append(start..<start + conflict.incoming.count, text: conflict.base)
      done = range.upperBound
    }
    let untyping = TextChange(from: text.applying(forcing), to: sent.bytes[...]).edits
    return sent.applying(refusing.transformed(over: untyping, .left))
  }

  /// The answer for the model, which is thrown if there was a conflict.
  func report(on name: String, sent: Rope, mostPlaces: Int) throws -> String {
    var places: [Range<Int>] = []
    for lines in changed.map(text.lines(touching:)) {
      let joined = places.last.flatMap { $0.upperBound >= lines.lowerBound ? places.popLast() : nil }
      places.append((joined ?? lines).lowerBound..<lines.upperBound)
    }
    let list = places.prefix(mostPlaces).map(describe(lines:)) + (places.count > mostPlaces ? ["and more"] : [])
    let change = "\(name), \(list.joined(separator: ", "))"
    let summary =
      switch outcome {
      case .written where places.isEmpty: "Wrote \(name) to disk."
      case .written: "Changed \(change). The change is on disk."
      case .unchanged: conflicts.isEmpty ? "\(name) has this text already." : "Nothing was changed."
      case .unsaved:
        """
        Changed \(change), in the user's editor only. It is NOT on disk, because it builds on their unsaved typing: \
        tests and shell commands will not see it until they save.
        """
      case .noFile: "Changed \(change), in the user's editor only. It is NOT on disk, because the file is not there."
      }
    guard conflicts.isEmpty else {
      throw Failure(
        """
        \(Conflict.describe(conflicts, in: name))
        \(outcome == .unchanged ? "" : "The rest was applied. ")\(summary)
        To try again, edit with the present text as old, and keep what the user meant.
        """)
    }
    return text == sent ? summary : summary + " Others have changed the file too, and that was kept: see changes."
  }
}
