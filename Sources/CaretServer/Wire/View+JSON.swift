import CaretRPC
import CaretWorkspace

extension View {
  /// The result of most methods on a view.
  var json: JSON { selectionsJSON.adding(["version": .int(member.sync.version)]) }

  var selectionsJSON: JSON {
    let (text, encoding) = (document.text, member.encoding)
    let common: JSON = [
      "revision": .int(document.revision), "selections": .selections(selections.all, in: text, encoding),
      "primary": .int(selections.primaryIndex),
      "marks": .object(marks.map { ($0.name, .range($0.range, in: text, encoding)) }),
    ]
    let editing = editingMembers
    return editing.isEmpty ? common : common.adding(.object(editing))
  }
}
