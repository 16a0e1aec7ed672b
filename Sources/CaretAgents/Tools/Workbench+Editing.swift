import CaretClient
import CaretRebase
import CaretStorage
import CaretSystem

/// `edit`.
extension Workbench {
  func edit(_ file: Target, replacing old: ArraySlice<UInt8>, with new: ArraySlice<UInt8>, all: Bool, base number: Int?)
    throws -> String
  {
    let live = file.look.text
    var known = try knowledge(of: file, base: number) ?? Knowledge(text: live)
    guard file.look.isOnDisk || file.look.isOpen else { throw file.missing }
    // What is only in the live text, the agent has from `changes`, from a conflict or from its shell.
    let earlier = number == nil ? readings[file.path]?.texts.dropFirst() ?? [] : []
    let (base, edits, isLoose) = try find(old, for: new, all: all, in: [known.text, live] + earlier, file)
    guard base.count + edits.growth <= documentSizeLimit else {
      throw Failure("\(file.name) would be over the limit of \(documentSizeLimit >> 20) MiB.")
    }

    let text = base.applying(edits)
    let result = try send(text, from: base, to: file, creating: false)
    let touched = edits.inverted(in: base).map { text.lines(touching: $0.range) }
    if base.isIdentical(to: known.text) {
      known.text = result.withoutConflicts(text)
    } else if result.conflicts.isEmpty {
      let merge = base.isIdentical(to: live) ? nil : Merge(text, into: known.text, from: base)
      if let merge, merge.conflicts.isEmpty {
        known.text = merge.change.after
      } else {
        known.learn(touched, of: text)
      }
    }
    for lines in Set(touched) where text.lineEnd(lines.upperBound - 1) - text.lineStart(lines.lowerBound) <= pageBytes {
      known.seen.add(lines, of: text)
    }
    known.wasOnDisk = file.look.isOnDisk
    readings[file.path, default: Readings(known)].advance(number, to: known)

    let missed = all ? result.text.bytes.places(of: old).count - text.bytes.places(of: old).count : 0
    return try report(result, of: text, from: base, on: file)
      + (missed > 0 ? " Since your read they added old in \(counted(missed, "place")), NOT replaced." : "")
      + (isLoose ? " old matched only apart from blanks, quotes or accents, and the file's own were kept." : "")
  }

  /// The edits in the first of the texts that has `old`. An exact match in any comes before a loose one.
  private func find(
    _ old: ArraySlice<UInt8>, for new: ArraySlice<UInt8>, all: Bool, in texts: [Rope], _ file: Target
  ) throws -> (base: Rope, edits: EditList, isLoose: Bool) {
    for (index, text) in texts.enumerated() {
      guard case let places = text.bytes.places(of: old), let first = places.first else { continue }
      // An earlier read counts only where the text was typed into since.
      guard index < 2 || !wasReplaced(first, of: text, in: texts[0]) else { continue }
      let overlapping = text.bytes(in: first.lowerBound + 1..<min(text.count, first.upperBound + old.count - 1))
      guard !all && (places.count > 1 || overlapping.firstRange(of: old) != nil) else {
        return (text, EditList(places.map { Edit($0, text: new) }), false)
      }
      let lines = places.prefix(Self.mostPlaces).map { "\(text.line(at: $0.lowerBound) + 1)" }.joined(separator: ", ")
      throw Failure(
        """
        old matches \(max(places.count, 2)) times in \(file.name), at line \(lines). Nothing was changed. Include more of \
        the text around it, or set all.
        """)
    }
    for text in texts.prefix(2) {
      if let match = LooseMatch(replacing: old, with: new, in: text) { return (text, EditList([match.edit]), true) }
    }
    throw Failure(
      "old is not in \(file.name). Nothing was changed. Read the file, and copy the text exactly, blanks included.")
  }

  /// Whether a range of an earlier text has lost any of its bytes since, and was not merely typed into.
  private func wasReplaced(_ range: Range<Int>, of earlier: Rope, in text: Rope) -> Bool {
    TextChange(from: earlier, to: text.bytes[...]).survivingCount(in: range) < range.count
  }
}
