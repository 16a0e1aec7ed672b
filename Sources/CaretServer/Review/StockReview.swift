import CaretRPC
import CaretText
import CaretWorkspace

/// Review for an LSP client with no extension: lasting hunks are diagnostics, and any hunk has code actions.
extension Buffer {
  static let resolveCommand: JSON = "caret.resolveHunk"
  /// A diagnostic quotes no more bytes, and further hunks in a range get no actions.
  private static let longestQuote = 400
  private static let mostOffered = 3

  /// The buffer must have the present text.
  var hunkDiagnostics: [JSON] {
    guard client.takesOffers && !client.appliesNothing else { return [] }
    let (text, warning): (Rope, JSON) = (document.text, 2)
    return document.review.hunks.filter(\.kind.isLasting).map { hunk in
      let other = Rope(hunk.other(in: text))
      let end = other.scalarStart(at: Self.longestQuote)
      let quote = other.isEmpty ? "nothing here" : other.string(in: 0..<end) + (end < other.count ? "…" : "")
      let lead = hunk.kind == .conflict ? "conflict; the other version has: " : "saved text was taken back; it had: "
      return [
        "range": .range(hunk.range(in: text), in: text, encoding), "severity": warning, "source": "caretd",
        "code": .string(hunk.kind.rawValue), "message": .string(lead + quote),
      ]
    }
  }

  /// For the hunks on the lines of `range`.
  func hunkActions(in range: Range<Int>, asLiterals: Bool) -> [JSON] {
    guard client.takesOffers && !client.appliesNothing && seesPresentText else { return [] }
    let text = document.text
    let lines = text.lineRange(at: range.lowerBound).hull(text.lineRange(at: range.upperBound))
    let hunks = document.review.hunks.lazy.filter { hunk in
      let own = hunk.range(in: text)
      return lines.touches(own.isEmpty ? own : own.dropLast())
    }
    return Array(hunks.prefix(Self.mostOffered)).flatMap { hunk in
      let titles =
        switch hunk.kind {
        case .change: ["Keep this change", "Take this change back"]
        case .undone: ["Keep it without the saved text", "Bring the saved text back"]
        case .conflict: ["Keep this version", "Take the other version"]
        }
      return zip(titles, Document.Choice.allCases).map { title, choice -> JSON in
        let argument: JSON = ["uri": .string(uri), "id": .int(hunk.id), "use": .string(choice.rawValue)]
        let command: JSON = ["title": .string(title), "command": Self.resolveCommand, "arguments": [argument]]
        return asLiterals ? ["title": .string(title), "kind": "quickfix", "command": command] : command
      }
    }
  }
}

extension Server {
  /// Each list takes the place of the last, so misspellings and hunks go together.
  func publishDiagnostics(to buffer: Buffer) {
    let words = spelling[buffer.document].map { spelling in
      spelling.misspellings.map { spelling.diagnostic($0, for: buffer) }
    }
    notify(buffer, .publishDiagnostics, ["diagnostics": .array(buffer.hunkDiagnostics + (words ?? []))])
  }
}
