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
  private let conflictRanges: [Range<Int>]

  init(_ result: Field, sent: Rope) throws {
    let given = try result["text"].given?.text()
    let text = given.map(Rope.init) ?? sent
    self.text = given.flatMap { $0.has(.cr) ? Rope($0.hidingDataCRs) : nil } ?? text
    outcome = try result["outcome"].choice()
    conflicts = try result["conflicts"].elements().map(Conflict.init)
    conflictRanges = conflicts.map { text.offsets(of: $0.span) }
    changed = try result["changed"].elements().map { text.offsets(of: try Span($0)) }
  }

  /// The text that was sent, with each refused part as it was before. A write that is made from this meets the same
  /// conflict again, unless it takes in what the user has there.
  func withoutConflicts(_ sent: Rope) -> Rope {
    guard !conflicts.isEmpty else { return sent }
    var forcing = EditList()
    var refusing = EditList()
    var done = 0
    for (conflict, range) in zip(conflicts, conflictRanges) {
      guard range.lowerBound >= done else { continue }
      let start = range.lowerBound + forcing.growth
      forcing.append(range, text: conflict.incoming)
      refusing.append(start..<start + conflict.incoming.count, text: conflict.base)
      done = range.upperBound
    }
    let untyping = TextChange(from: text.applying(forcing), to: sent.bytes[...]).edits
    return sent.applying(refusing.transformed(over: untyping, .left))
  }

  /// The lines of `text` at which a part of `change` is neither made nor a conflict. The merge lets typing prevail over a
  /// change of style alone, and then nothing has happened to the `live` text there.
  func missingLines(of change: TextChange, after live: Rope) -> [Int] {
    guard text != change.after else { return [] }
    let (fromSent, fromBase) = (
      TextChange(from: change.after, to: text.bytes[...]), TextChange(from: change.before, to: text.bytes[...])
    )
    let settled = TextChange(from: text, to: live.bytes[...]).edits.map(\.range) + conflictRanges
    let settledLines = Set(settled.flatMap { text.line(at: $0.lowerBound)...text.line(at: $0.upperBound) })
    let lines = zip(change.edits, change.edits.inverted(in: change.before)).compactMap { edit, back -> Int? in
      let isMade =
        edit.text.isEmpty
        ? fromBase.survivingCount(in: edit.range) < edit.range.count
        : fromSent.survivingCount(in: back.range) == back.range.count
      let ends = [back.range.lowerBound, back.range.upperBound].map {
        text.line(at: fromSent.map.map($0, sticking: .right))
      }
      return isMade || (min(ends[0], ends[1])...max(ends[0], ends[1])).contains(where: settledLines.contains)
        ? nil : ends[0]
    }
    return Set(lines).sorted()
  }

  /// The answer for the model, which is thrown unless all of the change is there.
  func report(on name: String, sent: Rope, missing: [Int], mostPlaces: Int) throws -> String {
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
      case .unchanged: conflicts.isEmpty && missing.isEmpty ? "\(name) has this text already." : "Nothing was changed."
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
    guard missing.isEmpty else {
      let lines = missing.prefix(mostPlaces).map { "\($0 + 1)" }.joined(separator: ", ")
      throw Failure(
        "Your change was NOT made at line \(lines), which someone else has changed too. \(summary) Read it, and try again."
      )
    }
    return text == sent ? summary : summary + " Others have changed the file too, and that was kept: see changes."
  }
}
