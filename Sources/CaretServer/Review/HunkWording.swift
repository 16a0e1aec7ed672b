import CaretRPC
import CaretStorage
import CaretText
import CaretWorkspace

/// What editors show of hunks. Each text is one line, with no control character.
extension Hunk {
  /// For a kind that may cost the user some text.
  var label: String? {
    switch kind {
    case .change: nil
    case .undone: "saved typing was taken back"
    case .conflict: "conflict"
    }
  }

  /// For a heading over its other text.
  func title(in text: Rope) -> String {
    let side =
      switch kind {
      case .change: "Before"
      case .undone: "Your saved text"
      case .conflict: "Incoming"
      }
    return "\(side) (\(source ?? ""))\(other(in: text).isEmpty ? ": nothing" : "")".asOneLine
  }

  /// The first line that is not blank, of its text or else of its other text.
  func preview(in text: Rope) -> String {
    let head = text.bytes(in: range(in: text).prefix(4096))[...].drop(while: \.isWhitespace)
    let line = (head.isEmpty ? other(in: text).drop(while: \.isWhitespace) : head).prefix(4096).prefix {
      !$0.isLineBreak
    }
    return String(String(utf8: line).prefix(120))
  }
}

extension Buffer {
  var fileName: String { (FileURI.path(of: uri)?.components.last?.description ?? uri).asOneLine }

  /// What to tell the user of a hunk that has just come, if anything.
  func notice(of hunk: Hunk) -> String? {
    let line = holding.lines(of: hunk.range(in: document.text), in: document.text).lowerBound
    return hunk.label.map { "\(fileName):\(line + 1): \($0)" }
  }

  /// What to tell someone who saves or leaves, if anything.
  var conflictWarning: String? {
    let count = document.review.hunks.count { $0.kind == .conflict }
    return count == 0 ? nil : "\(fileName) has \(count) open conflict\(count == 1 ? "" : "s")"
  }
}

extension String {
  /// With a blank for each control character.
  var asOneLine: String {
    String(UnicodeScalarView(unicodeScalars.map { $0.properties.generalCategory == .control ? " " : $0 }))
  }
}
