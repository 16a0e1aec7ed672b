import CaretRebase

/// A text as Vim holds it: one line or more, and a flag for a line end after the last.
///
///     text      ""      "a"     "a\n"    "a\n", when a line was just opened at the end of a file with no final line end
///     lines     ""      a       a        a, ""
///     flag      false   false   true     false
package struct HeldLines: Equatable, Sendable {
  /// Whole lines, from 0, and the part of the new text that takes their place; nil for no lines.
  package typealias Swap = (lines: Range<Int>, new: Range<Int>?)

  /// The last case above. It holds until the client's next change.
  let showsFinalLineEnd: Bool

  /// For a client that says so of its text.
  package init(of text: Rope, hasFinalLineEnd: Bool, _ encoding: PositionEncoding) {
    showsFinalLineEnd = !hasFinalLineEnd && text.finalLineEnd(encoding) > 0
  }

  /// Where the last line ends.
  package func end(of text: Rope, _ encoding: PositionEncoding) -> Int {
    text.count - (showsFinalLineEnd ? 0 : text.finalLineEnd(encoding))
  }

  package func count(in text: Rope, _ encoding: PositionEncoding) -> Int {
    text.lineCount(encoding) - (end(of: text, encoding) < text.count ? 1 : 0)
  }

  /// The same change by edits that stay within the lines, so that the flag alone speaks for what follows them.
  package func confining(_ edits: EditList, from before: Rope, to after: Rope, _ encoding: PositionEncoding) -> EditList
  {
    let (oldEnd, newEnd) = (end(of: before, encoding), end(of: after, encoding))
    var result = EditList()
    for edit in edits {
      let (old, new) = (edit.range.lowerBound, edit.range.lowerBound + result.growth)
      guard edit.range.upperBound > oldEnd || new + edit.text.count > newEnd else {
        result.append(edit.range, text: edit.text)
        continue
      }
      let back = max(old - oldEnd, new - newEnd, 0)
      result.append(old - back..<oldEnd, copying: new - back..<newEnd, of: after)
      break
    }
    return result
  }

  /// Confined edits as whole lines.
  package static func swaps(for edits: EditList, from before: Rope, to after: Rope, _ holding: Holding) -> [Swap] {
    let encoding = holding.encoding
    var spans: [(old: Range<Int>, new: Range<Int>)] = []
    var shift = 0
    for edit in edits {
      let start = edit.range.lowerBound + shift
      shift += edit.text.count - edit.range.count
      let old = before.lines(of: edit.range, encoding)
      let new = after.lines(of: start..<start + edit.text.count, encoding)
      if let last = spans.last, last.old.upperBound > old.lowerBound {
        spans[spans.count - 1] = (last.old.hull(old), last.new.hull(new))
      } else {
        spans.append((old, new))
      }
    }
    let shown = { (text: Rope, lines: Range<Int>) in holding.form.shown(text.bytes(in: text.span(lines, encoding))[...])
    }
    let isSame = { shown(before, $0) == shown(after, $1) }
    return spans.filter { !isSame($0.old, $0.new) }.map { span in
      // A line that is only pushed along keeps its marks and signs.
      var (old, new) = span
      if old.count != new.count && isSame(old.prefix(1), new.prefix(1)) {
        (old, new) = (old.dropFirst(), new.dropFirst())
      } else if old.count != new.count && isSame(old.suffix(1), new.suffix(1)) {
        (old, new) = (old.dropLast(), new.dropLast())
      }
      return (old, new.isEmpty ? nil : after.span(new, encoding))
    }
  }
}

extension Rope {
  fileprivate func lines(of range: Range<Int>, _ encoding: PositionEncoding) -> Range<Int> {
    position(at: range.lowerBound, encoding).line..<position(at: range.upperBound, encoding).line + 1
  }

  /// Without the end of the last.
  fileprivate func span(_ lines: Range<Int>, _ encoding: PositionEncoding) -> Range<Int> {
    let start = offset(at: Position(line: lines.lowerBound, character: 0), encoding)
    return start..<offset(at: Position(line: lines.upperBound - 1, character: .max), encoding)
  }
}
