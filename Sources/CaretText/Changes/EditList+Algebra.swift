extension EditList {
  /// The edits that lead back to `before` from the text that these make of it.
  package func inverted(in before: Rope) -> EditList {
    var (result, shift) = (EditList(), 0)
    var reader = RopeReader(before)
    result.reserve(edits: count, bytes: pool.count - growth)
    for span in spans {
      let start = span.start + shift
      reader.copy(span.start..<span.end, over: start..<start + span.text.count, into: &result)
      shift += span.text.count - (span.end - span.start)
    }
    return result
  }

  /// One list that does what these edits and then `next` do.
  package func composed(with next: EditList) -> EditList {
    if isEmpty { return next }
    if next.isEmpty { return self }
    var (first, second) = (Steps(self), Steps(next))
    var (result, offset) = (EditList(), 0)
    result.reserve(edits: count + next.count)
    while !first.isFinished || !second.isFinished {
      if second.kind == .insert {
        result.append(offset..<offset, text: second.take(second.length))
      } else if first.kind == .delete {
        result.append(offset..<offset + first.length)
        offset += first.length
        first.skip(first.length)
      } else {
        let length = Swift.min(first.length, second.length)
        if first.kind == .keep {
          if second.kind == .delete { result.append(offset..<offset + length) }
          offset += length
          first.skip(length)
        } else {
          let text = first.take(length)
          if second.kind == .keep { result.append(offset..<offset, text: text) }
        }
        second.skip(length)
      }
    }
    return result
  }

  /// One list that does what `lists` do one after another. Pairing them up keeps the work at n log n.
  package static func composing(_ lists: ArraySlice<EditList>) -> EditList {
    guard lists.count > 1 else { return lists.first ?? EditList() }
    return composing(lists.prefix(lists.count / 2)).composed(with: composing(lists.dropFirst(lists.count / 2)))
  }

  /// These edits, for the text that `other` made of the same original. Text inserted inside a range that the other
  /// list deletes survives. Where both insert at one place, this list's text goes on that `side`.
  ///
  /// `a` then `b.transformed(over: a, .left)` gives the same text as `b` then `a.transformed(over: b, .right)`.
  package func transformed(over other: EditList, _ side: Side) -> EditList {
    if other.isEmpty { return self }
    var (mine, theirs) = (Steps(self), Steps(other))
    var (result, offset) = (EditList(), 0)
    result.reserve(edits: count, bytes: pool.count)
    while !mine.isFinished {
      if mine.kind == .insert && (side == .left || theirs.kind != .insert) {
        result.append(offset..<offset, text: mine.take(mine.length))
      } else if theirs.kind == .insert {
        offset += theirs.length
        theirs.skip(theirs.length)
      } else {
        let length = Swift.min(mine.length, theirs.length)
        if theirs.kind == .keep {
          if mine.kind == .delete { result.append(offset..<offset + length) }
          offset += length
        }
        mine.skip(length)
        theirs.skip(length)
      }
    }
    return result
  }
}

/// Reads an edit list as steps: keep, insert, delete for each edit, and then one endless keep.
private struct Steps {
  enum Kind { case keep, insert, delete }

  private let list: EditList
  private var index = 0
  private(set) var kind = Kind.keep
  /// What is left of the current step.
  private(set) var length: Int

  init(_ list: EditList) {
    self.list = list
    length = list.spans.first?.start ?? .max
    skip(0)
  }

  var isFinished: Bool { index == list.spans.count }

  mutating func take(_ count: Int) -> ArraySlice<UInt8> {
    let start = list.spans[index].text.upperBound - length
    skip(count)
    return list.pool[start..<start + count]
  }

  mutating func skip(_ count: Int) {
    if isFinished { return }
    length -= count
    while length == 0 {
      let span = list.spans[index]
      switch kind {
      case .keep: (kind, length) = (.insert, span.text.count)
      case .insert: (kind, length) = (.delete, span.end - span.start)
      case .delete:
        index += 1
        (kind, length) = (.keep, isFinished ? .max : list.spans[index].start - span.end)
      }
    }
  }
}
