import CaretText

/// Writes the patches into the replacement, and works out where each live byte ends up without another diff.
struct Assembly {
  private let versions: Versions
  private var output: Output
  private var conflicts: [Merge.Conflict] = []
  /// Where each conflict lies in the four texts.
  private(set) var reported: [Four<Range<Int>>] = []
  /// The line end that typed lines take, if the replacement changed the line ends.
  private let lineEnding: LineEnding?
  /// The last line written that is not blank.
  private var lastLine: (side: Versions.Side, line: Int)?

  init(_ patches: [Patch], _ versions: Versions) {
    self.versions = versions
    output = Output(versions)
    let (was, now) = (versions.base.usualEnding, versions.incoming.usualEnding)
    lineEnding = was != nil && was != now && was == versions.live.usualEnding ? now : nil
    var done = 0
    for patch in patches {
      copyIncoming(done..<patch.incoming.lowerBound)
      write(patch)
      done = patch.incoming.upperBound
    }
    copyIncoming(done..<versions.incoming.count)
    output.finish()
    let lengths = Four(
      base: versions.base.length, live: versions.live.length, incoming: versions.incoming.length,
      result: output.bytes.count)
    reported = reported.map { ranges in Four { ranges[$0].clamped(to: 0..<lengths[$0]) } }
  }

  /// The change from the replacement to the result.
  func adjusting(_ replacement: Rope) -> TextChange {
    let map = PositionMap(keeping: output.kept, oldLength: replacement.count, newLength: output.bytes.count)
    return TextChange(map: map, in: replacement) { $0.append($1, text: output.bytes[$2]) }
  }

  func merge(typing: TextChange, incoming: TextChange, adjusted: TextChange) -> Merge {
    let conflicts = conflicts.map {
      Merge.Conflict(range: $0.range.clamped(to: 0..<output.bytes.count), base: $0.base, incoming: $0.incoming)
    }
    return Merge(typing: typing, incoming: incoming, adjusted: adjusted, typed: output.typed, conflicts: conflicts)
  }

  private mutating func copyIncoming(_ lines: Range<Int>) {
    begin(lines, of: .incoming)
    output.copy(versions.incoming.range(of: lines), of: .incoming)
  }

  private mutating func write(_ patch: Patch) {
    switch patch.content {
    case .lines(let side, let lines):
      begin(lines, of: side)
      var reindenter = reindenter(for: lines, of: side, in: patch)
      copy(versions[side].range(of: lines), of: side, &reindenter)
      // Where lines were deleted, what was left above them is judged as the live text has it.
      if let last = lastLine, let above = versions[side].written(above: lines.upperBound),
        versions[side][above].fingerprint == versions[last.side][last.line].fingerprint
      {
        lastLine = (side, above)
      }
    case .words(let merge):
      begin(merge.region.live, of: .live)
      write(merge)
      lastLine =
        merge.endsAsTyped ? lastLine : versions.incoming.lastWritten(in: patch.incoming).map { (.incoming, $0) }
    case .conflict(let lines):
      lastLine = nil
      var unindented: Reindenter?
      let start = output.bytes.count
      copy(versions.live.range(of: lines), of: .live, &unindented)
      report(patch, live: lines, at: start..<output.bytes.count)
    }
  }

  private func reindenter(for lines: Range<Int>, of side: Versions.Side, in patch: Patch) -> Reindenter? {
    if let new = patch.indentation, let first = versions[side].firstWritten(in: lines) {
      return Reindenter(side, from: versions[side].indentation(first), to: new, near: patch.base, in: versions)
    }
    // A line that was only indented may equal the replacement's by chance, in steps of another size.
    let isAgreed =
      side == .live && versions.live[lines] == versions.incoming[patch.incoming]
      && !versions.live[lines].equalsIgnoringWhitespace(versions.base[patch.base])
    return isAgreed ? nil : Reindenter(side, near: patch.base, patch.incoming, in: versions)
  }

  private mutating func write(_ merge: WordMerge) {
    var reindenter = Reindenter(.live, near: merge.region.base, merge.region.incoming, in: versions)
    let whole = versions.incoming.range(of: merge.region.incoming)
    var done = whole.lowerBound
    for splice in merge.splices {
      output.copy(done..<splice.incoming.lowerBound, of: .incoming)
      done = splice.incoming.upperBound
      if splice.isSuperseded {
        output.write(versions.incoming.bytes[splice.incoming], inPlaceOf: splice.live)
        continue
      }
      let start = output.bytes.count
      copy(splice.live, of: .live, &reindenter)
      if let base = splice.conflict {
        conflicts.append(
          Merge.Conflict(
            range: start..<output.bytes.count, base: Array(versions.base.bytes[base])[...],
            incoming: Array(versions.incoming.bytes[splice.incoming])[...]))
        reported.append(
          Four(base: base, live: splice.live, incoming: splice.incoming, result: start..<output.bytes.count))
      }
    }
    output.copy(done..<whole.upperBound, of: .incoming)
  }

  /// A conflict at the end of the text has no line end of its own to give, so it takes in the one before it.
  private mutating func report(_ patch: Patch, live lines: Range<Int>, at range: Range<Int>) {
    let sides = [(versions.live, lines), (versions.base, patch.base), (versions.incoming, patch.incoming)]
    let ranges = sides.map { $0.range(of: $1) }
    reported.append(Four(base: ranges[1], live: ranges[0], incoming: ranges[2], result: range))
    let isLast = patch.incoming.upperBound == versions.incoming.count
    let isOneEmpty = lines.isEmpty || patch.incoming.isEmpty
    let before = isLast && isOneEmpty ? output.bytes[..<range.lowerBound].lastLineEnd : []
    let texts = sides.map { text, lines -> ArraySlice<UInt8> in
      isLast && !lines.isEmpty ? before + text[lines].dropLast(text[lines].lastLineEnd.count) : Array(text[lines])[...]
    }
    conflicts.append(
      Merge.Conflict(range: range.lowerBound - before.count..<range.upperBound, base: texts[1], incoming: texts[2]))
  }

  /// Copies bytes of one side, with the other side's indentation and line ends.
  private mutating func copy(_ range: Range<Int>, of side: Versions.Side, _ reindenter: inout Reindenter?) {
    let (text, ending) = (versions[side], side == .live ? lineEnding : nil)
    guard !range.isEmpty, reindenter != nil || ending != nil else { return output.copy(range, of: side) }
    var isInString = false
    for line in text.line(at: range.lowerBound)...text.line(at: range.upperBound - 1) {
      var part = text[line].indices.clamped(to: range)
      let old = text.indentation(line)
      defer { if text[line].opensOrClosesLongString { isInString.toggle() } }
      // A caret may wait on a line that holds nothing but its indentation.
      if !isInString, range.encloses(old.indices), !(old.isEmpty && text.isBlank(line)),
        let new = reindenter?.indentation(for: old),
        new != old
      {
        let shared = zip(old, new).prefix { $0 == $1 }.count
        output.copy(old.indices.prefix(shared), of: side)
        output.write(new.dropFirst(shared))
        part = old.endIndex..<part.upperBound
      }
      let lineEnd = text.bytes[part].lastLineEnd
      guard let ending, !lineEnd.isEmpty else {
        output.copy(part, of: side)
        continue
      }
      output.copy(part.dropLast(lineEnd.count), of: side)
      output.write(ending.bytes[...])
    }
  }

  /// Before lines that did not follow the last one in its own text: a list that ends in no comma still ends in none,
  /// and has one after every other item.
  private mutating func begin(_ lines: Range<Int>, of side: Versions.Side) {
    let text = versions[side]
    guard let first = text.firstWritten(in: lines) else { return }
    defer { lastLine = text.lastWritten(in: lines).map { (side, $0) } }
    guard let (upperSide, upper) = lastLine, let previous = text.written(above: first),
      let next = versions[upperSide].written(from: upper + 1),
      let end = output.bytes.lastIndex(where: { !$0.isWhitespace }),
      Comments.visibleCount(in: versions[upperSide][upper]) == 0
    else { return }
    guard versions[upperSide][next].fingerprint != text[first].fingerprint else { return }
    let comma = UInt8(ascii: ",")
    let wasLast = versions[upperSide].content(next).first?.nesting == -1
    let isLast = text.content(first).first?.nesting == -1
    let before = text.content(previous).last ?? 0
    if wasLast && !isLast && before == comma && output.bytes[end] != comma && output.bytes[end].nesting != 1 {
      output.write([comma] + output.cut(from: end + 1)[...])
    } else if !wasLast && isLast && before != comma && before.nesting != 1 && output.bytes[end] == comma {
      output.write(output.cut(from: end).dropFirst())
    }
  }
}

extension ArraySlice<UInt8> {
  /// Whether it has an odd number of triple quotes or of backticks, between which indentation is part of the value.
  fileprivate var opensOrClosesLongString: Bool {
    var (triples, run) = (0, 0)
    for (index, byte) in zip(indices, self) {
      let isQuote = byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "'")
      run = !isQuote ? 0 : run > 0 && self[index - 1] == byte ? run + 1 : 1
      if run > 0 && run % 3 == 0 { triples += 1 }
    }
    return triples % 2 == 1 || count { $0 == UInt8(ascii: "`") } == 1
  }

  /// The line end that it ends in, if any.
  fileprivate var lastLineEnd: ArraySlice<UInt8> {
    suffix(suffix(2) == [.cr, .lf] ? 2 : last?.isLineBreak == true ? 1 : 0)
  }
}
