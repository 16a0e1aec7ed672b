import CaretClient
import CaretRPC
import CaretServer
import CaretText

/// Steps and messages in one harmless line each.
enum MessageSummary {
  /// Longer values and lines are cut.
  private static let valueLimit = 72
  private static let lineLimit = 200
  /// Members that say nothing new, or that the drawing of a view shows.
  private static let quiet: Set = ["uri", "version", "selections", "primary"]

  static func line(for step: Script.Step) -> String {
    switch step.action {
    case .send(let method, let params, _): tidy("\(method)  \(members(of: params))")
    case .given: tidy("given  \(step.uri ?? "")")
    case .awaiting(let method): tidy("await \(method)")
    case .look, .comment: "check the picture"
    }
  }

  /// Nil if the message holds nothing that the drawing of its view does not show.
  static func line(for message: Message, among views: [ViewSnapshot]) -> String? {
    switch message {
    case .response(_, .failure(let error)): return tidy("error \(error.code): \(error.message)")
    case .response(_, .success(let result)):
      let isView = result["selections"] != nil && result["version"] != nil
      let text = members(of: result, without: isView ? quiet.union(["revision"]) : [])
      return text.isEmpty || result == .null ? nil : tidy("result  " + text)
    case .request(_, let method, let params), .notification(let method, let params):
      let field = Field(params)
      let view = views.first { .string($0.uri) == params?["uri"] && .string($0.view) == params?["view"] }
      switch method {
      case "caret/didChangeSelections" where view != nil: return nil
      case "caret/didChange":
        let edits = counted((try? field["edits"].elements().count) ?? 0, "edit")
        return tidy("revision \(plain(field["revision"])): \(edits) from \(plain(field["source"]))")
      case "caret/revealRange": return tidy(reveal(field, in: view))
      default: return tidy("\(method)  \(members(of: params ?? [:]))")
      }
    }
  }

  private static func reveal(_ reveal: Field, in view: ViewSnapshot?) -> String {
    let (start, padding, animation) = (reveal["range"]["start"], reveal["padding"], reveal["animation"])
    var parts = [
      "reveal #\(plain(reveal["id"])) of \(view?.place(of: start)?.description ?? plain(start))",
      "cause \(plain(reveal["cause"]))",
      "padding \(plain(padding["linesAbove"])) above and \(plain(padding["linesBelow"])) below"
        + (padding["points"].value == 0 ? "" : " + \(plain(padding["points"])) pt"),
      "\(plain(animation["durationMs"])) ms \(plain(animation["curve"]))",
    ]
    if let previous = reveal["supersedes"].given { parts.append("supersedes #\(plain(previous))") }
    if let offset = reveal["scrollTop"].given { parts.append("scroll to \(plain(offset))") }
    return parts.joined(separator: ", ")
  }

  private static func members(of json: JSON, without omitted: Set<String> = ["uri", "version"]) -> String {
    guard case .object(let members) = json else { return json.description }
    return members.filter { !omitted.contains($0.key) && !(omitted.contains("revision") && isBlank($0.value)) }
      .map { "\($0.key): \(brief($0.value))" }.joined(separator: ", ")
  }

  private static func isBlank(_ value: JSON) -> Bool { [.null, false, [:], []].contains(value) }

  private static func brief(_ value: JSON) -> String {
    let text = compact(value)
    guard text.unicodeScalars.count > valueLimit else { return text }
    if case .array(let elements) = value, elements.count > 1 { return "(\(counted(elements.count, "item")))" }
    guard let lines = value.stringValue?.utf8.count(where: { $0 == .lf }), lines > 1 else {
      return text.clipped(to: valueLimit)
    }
    return "(\(counted(lines, "line")))"
  }

  /// Like JSON, but with bare keys, and with positions as LINE:COL, counted from 1 as the drawings are.
  private static func compact(_ value: JSON) -> String {
    if let position = try? Field(value).position() {
      return "\(UInt(position.line) + 1):\(UInt(position.character) + 1)"
    }
    switch value {
    case .array(let elements): return "[" + elements.map(compact).joined(separator: ", ") + "]"
    case .object(let members):
      if members.count == 2, let start = value["start"], let end = value["end"] {
        return compact(start) + "-" + compact(end)
      }
      return "{" + members.filter { $0.key != "uri" }.map { "\($0.key): \(compact($0.value))" }.joined(separator: ", ")
        + "}"
    default: return value.description
    }
  }

  private static func plain(_ field: Field) -> String { field.value.map { $0.stringValue ?? $0.description } ?? "?" }

  private static func tidy(_ line: String) -> String {
    Style.harmless(String(line.clipped(to: lineLimit).reversed().drop { $0 == " " }.reversed()))
  }
}
