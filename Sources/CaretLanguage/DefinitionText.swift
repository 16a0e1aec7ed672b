/// Definitions laid out for reading.
extension [WordNet.Entry] {
  package var markdown: String { laidOut(escape: \.escapedForMarkdown, bold: "**", italic: "*", gap: "\n\n") }
  package var plainText: String { laidOut(escape: { $0 }, bold: "", italic: "", gap: "\n") }

  private func laidOut(escape: (String) -> String, bold: String, italic: String, gap: String) -> String {
    map { entry in
      let senses = entry.senses.enumerated().map { number, sense in
        "\(number + 1). \(escape(sense.definition))" + (sense.examples.first.map { ": “\(escape($0))”" } ?? "")
      }
      let heading = "\(bold)\(escape(entry.lemma))\(bold) \(italic)(\(entry.partOfSpeech.rawValue))\(italic)"
      return heading + gap + senses.joined(separator: "\n")
    }.joined(separator: "\n\n")
  }
}

extension String {
  /// Shows as itself on one line of Markdown, where a backslash may precede any ASCII punctuation.
  package var escapedForMarkdown: String {
    var escaped = UnicodeScalarView()
    for scalar in unicodeScalars {
      switch scalar {
      case "\n", "\r": escaped.append(" ")
      case ",", ";", "'", "\"", "?": escaped.append(scalar)
      case "!"..."/", ":"..."@", "["..."`", "{"..."~": escaped.append(contentsOf: ["\\", scalar])
      default: escaped.append(scalar)
      }
    }
    return String(escaped)
  }
}
