import CaretEditing
import CaretLayout
import CaretRPC
import CaretText

extension Editor {
  func selectionsJSON(revision: Int) -> JSON {
    let selections = selections
    var members: [JSON.Member] = [
      ("revision", .int(revision)), ("selections", .selections(selections.all, in: text, encoding)),
      ("primary", .int(selections.primaryIndex)),
      ("marks", marksJSON),
    ]
    if case let count = markedCount, count > 0 {
      let marked = JSON.written(size: count * JSON.rangeSize) { writer in
        writer.write(.array(markedRanges.map { .range($0, in: text, encoding) }))
      }
      members.append(("markedRanges", marked))
    }
    if let cursor = floatingCursor {
      let unit = floatingCursorUnit
      let offset: JSON = ["x": .double(cursor.columns * unit.width), "y": .double(cursor.rows * unit.height)]
      members.append(("floatingCursor", ["offset": offset, "caretDimmed": true]))
    }
    if isUpstream { members.append(("affinity", "upstream")) }
    if let pending { members.append(("pending", json(pending))) }
    return .object(members)
  }

  private func json(_ pending: Pending) -> JSON {
    var members: [JSON.Member] = [("prompt", .string(pending.prompt))]
    if let count = pending.count { members.append(("count", .int(count))) }
    if !pending.keys.isEmpty { members.append(("keys", .array(pending.keys.map { .string($0.description) }))) }
    if pending.awaitsCharacter { members.append(("character", true)) }
    if let search = pending.search {
      let state: JSON = [
        "query": .text(search.query[...]), "regex": .bool(search.isPattern),
        "direction": .string(search.direction.rawValue),
        "failing": .bool(search.isFailing), "wrapped": .bool(search.isWrapped),
        "match": search.match.map { .range($0, in: text, encoding) } ?? .null,
      ]
      members.append(("search", state))
    }
    return .object(members)
  }

  private var marksJSON: JSON {
    guard markCount > 0 else { return [:] }
    return .written(size: 2 * markCount * JSON.rangeSize) { writer in
      writer.write(.object(marks.map { ($0.name, .range($0.range, in: text, encoding)) }))
    }
  }

  /// An object with `loupe`, or an empty one.
  var loupeJSON: JSON {
    guard let loupe else { return [:] }
    return [
      "loupe": [
        "position": .position(loupe.caret, in: text, encoding), "range": .range(loupe.range, in: text, encoding),
        "text": .text(text.bytes(in: loupe.range)[...]),
      ]
    ]
  }
}
