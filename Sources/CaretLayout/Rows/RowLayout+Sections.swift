import CaretText

/// A section is a stretch that is laid out independently of all other text: a paragraph, or a part of a long one.
///
/// A long paragraph is cut every `sectionLength` bytes, counted from its start or from a seam. A seam is a cut that an
/// edit pinned, so that the sections after it stay as they are:
///
///     |────────|───x────|────────|────────|     an edit at x
///     |────────|───xx───|─────────┃────────|    moves no cut from the seam ┃ on
extension RowLayout {
  /// How far a section runs on to end where a row may. If it finds no such place, it ends inside the word.
  private static let longestSectionOverrun = 256
  /// No other cut, paragraph's edge or edit lies nearer to a seam than this many bytes.
  static let seamClearance = sectionLength / 2
  /// A change of more edits than this pins no seams: it is a rewrite, whose rows must be counted again anyway.
  private static let mostEditsThatPin = 64

  struct Seams: Equatable, Sendable {
    var text: Rope
    /// Ascending. The sections themselves start at the next word.
    var offsets: [Int]
  }

  /// The section around `offset`.
  package func section(at offset: Int, in text: Rope) -> Range<Int> {
    section(at: offset, ofParagraph: text.lineRange(at: offset), in: text)
  }

  /// Nil for the last section.
  package func section(after section: Range<Int>, in text: Rope) -> Range<Int>? {
    text.start(after: section).map { self.section(at: $0, in: text) }
  }

  func section(at offset: Int, ofParagraph paragraph: Range<Int>, in text: Rope) -> Range<Int> {
    guard paragraph.count > Self.sectionLength else { return paragraph }
    func start(_ cut: Int) -> Int { sectionStart(at: cut, ofParagraph: paragraph, in: text) }
    let near = cuts(around: min(offset, paragraph.upperBound - 1), ofParagraph: paragraph, in: text)
    let section = start(near.lowerBound)..<start(near.upperBound)
    if offset < section.lowerBound {
      return start(cuts(around: near.lowerBound - 1, ofParagraph: paragraph, in: text).lowerBound)..<section.lowerBound
    }
    guard offset >= section.upperBound && section.upperBound < paragraph.upperBound else { return section }
    return section.upperBound..<start(cuts(around: near.upperBound, ofParagraph: paragraph, in: text).upperBound)
  }

  /// Line breaking looks both ways, so it is shown some text on each side of the places that it may choose.
  private func sectionStart(at cut: Int, ofParagraph paragraph: Range<Int>, in text: Rope) -> Int {
    guard cut > paragraph.lowerBound && cut < paragraph.upperBound else { return cut }
    let (place, reach) = (text.scalarStart(at: cut), Self.longestSectionOverrun)
    let near = paragraph.clamped(to: text.scalarStart(at: cut - reach)..<text.scalarStart(at: cut + 2 * reach))
    let found = text.bytes(in: near).withUnsafeBufferPointer { bytes in
      var breaker = RowBreaker(bytes, self)
      let offset = place - near.lowerBound
      return breaker.firstBreak(after: offset, before: min(offset + reach, bytes.count))
    }
    return text.graphemeBoundary(at: found.map { near.lowerBound + $0 } ?? place, rounding: .left)
  }

  /// Whether the section that starts at `start` does so at a seam.
  func isSeam(_ start: Int, in text: Rope) -> Bool {
    let seams = seams(in: text)
    let next = seams.partitionPoint { $0 > start - Self.seamClearance / 2 }
    return next < seams.count && seams[next] < start + Self.seamClearance / 2
  }

  /// Pins a seam after each edit, and lets go of those that are too near one.
  mutating func carrySeams(through change: TextChange) {
    let (text, clearance) = (change.before, Self.seamClearance)
    var offsets = seams(in: text)
    if text.count > Self.sectionLength && change.edits.count <= Self.mostEditsThatPin {
      change.edits.forEachEdit { edit, _ in
        let paragraph = text.lineRange(at: edit.upperBound)
        guard paragraph.upperBound - edit.upperBound > Self.sectionLength else { return }
        let cut = cuts(around: edit.upperBound + clearance, ofParagraph: paragraph, in: text).upperBound
        let place = offsets.partitionPoint { $0 >= cut }
        guard paragraph.upperBound - cut > clearance, place == offsets.count || offsets[place] != cut else { return }
        offsets.insert(cut, at: place)
      }
    }
    let shifts = change.edits.shifts(of: offsets.map { $0 - clearance..<$0 + clearance })
    let kept = zip(offsets, shifts).compactMap { offset, shift in shift.map { offset + $0 } }
    seams = kept.isEmpty ? nil : Seams(text: change.after, offsets: kept)
  }

  private func seams(in text: Rope) -> [Int] { seams.map { $0.text.isIdentical(to: text) ? $0.offsets : [] } ?? [] }

  /// From the last cut at or before `offset` to the next. The paragraph's edges count as cuts.
  private func cuts(around offset: Int, ofParagraph paragraph: Range<Int>, in text: Rope) -> Range<Int> {
    let seams = seams(in: text)
    let next = seams.partitionPoint { $0 > offset }
    let origin = max(paragraph.lowerBound, next > 0 ? seams[next - 1] : 0)
    let end = min(paragraph.upperBound, next < seams.count ? seams[next] : .max)
    let lastCut = max(origin, end - (end < paragraph.upperBound ? Self.seamClearance : 1))
    let cut = origin + (min(offset, lastCut) - origin) / Self.sectionLength * Self.sectionLength
    return cut..<(cut + Self.sectionLength <= lastCut ? cut + Self.sectionLength : end)
  }
}

extension Rope {
  /// Where the text goes on after `range` and the line break that may follow it; nil at the end.
  func start(after range: Range<Int>) -> Int? {
    guard let byte = byte(at: range.upperBound) else { return nil }
    return range.upperBound + (!byte.isLineBreak ? 0 : splitsCRLF(at: range.upperBound + 1) ? 2 : 1)
  }
}

extension EditList {
  /// How far each of some ascending ranges moves; nil for one that an edit touches.
  func shifts(of ranges: [Range<Int>]) -> [Int?] {
    guard !ranges.isEmpty else { return [] }
    var shifts: [Int?] = []
    var growth = 0
    forEachEdit { edit, text in
      while shifts.count < ranges.count && ranges[shifts.count].lowerBound <= edit.upperBound {
        shifts.append(ranges[shifts.count].upperBound < edit.lowerBound ? growth : nil)
      }
      growth += text.count - edit.count
    }
    return shifts + Array(repeating: growth, count: ranges.count - shifts.count)
  }
}
