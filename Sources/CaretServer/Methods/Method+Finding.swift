import CaretEditing
import CaretRPC
import CaretText
import CaretWorkspace

/// Find and replace.
extension Method {
  static let finding: [Method] = [
    .cancellable("caret/find", find),
    .cancellable("caret/matches", matches),
    .cancellable("caret/replaceMatches", replaceMatches),
  ]

  private static func find(_ call: Call) throws -> Reply {
    let flag = { (name: String) in try call.params[name].given?.bool() }
    guard call.params["query"].isPresent else { throw call.params["query"].error("must be a string or null") }
    let query = try call.params["query"].given?.text() ?? []
    let (isPattern, ignoresCase, isWholeWord) = try (
      flag("regex") == true, flag("ignoreCase") == true, flag("wholeWord") == true
    )
    let (selects, view) = try (flag("select") ?? true, call.view())
    let cost = (isPattern ? Search.patternCost : 0) + (selects ? 8 * view.editor.text.count : 0)
    return call.act(on: view, cost: cost) { editor in
      let search = try Search(query, isPattern: isPattern, ignoresCase: ignoresCase, isWholeWord: isWholeWord)
      let (update, found) = try editor.find(search, selecting: selects)
      return (update, selects ? ["found": .bool(found)] : [:])
    }
  }

  private static func matches(_ call: Call) throws -> Reply {
    let view = try call.view()
    let range = try call.params["range"].given.map { try call.range($0, of: view.buffer) }
    let editor = view.editor
    let stamp: JSON = ["revision": .int(view.document.revision), "version": .int(view.buffer.version)]
    return .after(cost: editor.cost(ofSearching: range?.count ?? editor.text.count)) { () -> JSON in
      let matches = try editor.matches(in: range)
      return [
        "matches": .array(matches.ranges.map { .range($0, in: editor.text, editor.encoding) }),
        "count": .int(matches.count), "current": matches.current.map { .int($0) } ?? .null,
      ]
    } then: {
      .now($0.adding(stamp))
    }
  }

  private static func replaceMatches(_ call: Call) throws -> Reply {
    let (given, all) = try (call.params["text"].documentText(), call.params["all"].given?.bool() ?? false)
    let view = try call.view()
    let template = SingleLineField(view, in: call)?.flattened(given) ?? given
    let length = view.editor.text.count
    let written = all ? (length + 1) * (template.count + Editor.stepCost) : template.count
    return call.act(on: view, cost: view.editor.cost(ofSearching: length) + written) { editor in
      let (update, count) = try editor.replaceMatches(with: template, all: all)
      return (update, ["replaced": .int(count)])
    }
  }
}
