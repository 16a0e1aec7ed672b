import CaretRPC

/// The tools as a model is told of them.
enum Tool: String, CaseIterable {
  case read, edit, write, changes, editors, reveal

  struct Parameter {
    let name: String
    let type: String
    let meaning: String
    var isRequired = true
  }

  var parameters: [Parameter] {
    let path = Parameter(name: "path", type: "string", meaning: "Absolute, or from the working folder")
    let base = Parameter(
      name: "base", type: "integer", meaning: "From the heading of the read that this builds on", isRequired: false)
    return switch self {
    case .read:
      [
        path, Parameter(name: "line", type: "integer", meaning: "The first line, from 1", isRequired: false),
        Parameter(name: "limit", type: "integer", meaning: "The most lines", isRequired: false),
        Parameter(
          name: "column", type: "integer", meaning: "The first byte of a very long line, from 1", isRequired: false),
      ]
    case .edit:
      [
        path, Parameter(name: "old", type: "string", meaning: "The exact text to replace, without line numbers"),
        Parameter(name: "new", type: "string", meaning: "What takes its place"),
        Parameter(name: "all", type: "boolean", meaning: "Replace every match", isRequired: false), base,
      ]
    case .write:
      [path, Parameter(name: "text", type: "string", meaning: "The whole new text, without line numbers"), base]
    case .changes: [path]
    case .editors: []
    case .reveal:
      [
        path, Parameter(name: "line", type: "integer", meaning: "The first line, from 1"),
        Parameter(name: "endLine", type: "integer", meaning: "The last line", isRequired: false),
      ]
    }
  }

  private var summary: String {
    switch self {
    case .read: "Read a file as the user sees it, unsaved typing included, with line numbers. Long files come in pages."
    case .edit:
      """
      Replace `old` with `new` in a file as you last read or wrote it. `old` must match once, unless `all`. What the \
      user typed meanwhile is kept; where you both changed the same text, theirs stays and you are shown both.
      """
    case .write:
      """
      Create a file and its folders, or give a whole new text for a file that you have read. What the user typed since \
      your read is kept. Give that read's `base`. Prefer `edit` for small changes.
      """
    case .changes: "Show what others have changed in a file since you last read or wrote it, as a unified diff."
    case .editors: "List the files that the user has open, with each caret and the selected text."
    case .reveal:
      "Scroll the user's editor to some lines of an open file. It moves no caret, and waits while they type."
    }
  }

  var json: JSON {
    let properties = parameters.map { parameter -> JSON.Member in
      let schema: JSON = ["type": .string(parameter.type), "description": .string(parameter.meaning)]
      return (parameter.name, parameter.type == "integer" ? schema.adding(["minimum": 1]) : schema)
    }
    let required = parameters.filter(\.isRequired).map { JSON.string($0.name) }
    return [
      "name": .string(rawValue), "description": .string(summary),
      "inputSchema": ["type": "object", "properties": .object(properties), "required": .array(required)],
      "annotations": ["readOnlyHint": .bool(self != .edit && self != .write), "openWorldHint": false],
    ]
  }
}
