import CaretText

/// The one place that has `old` but for what models cannot see or type: tabs against spaces, curly quotes, no-break
/// spaces and Unicode normalization.
///
///     old   ····run("a")      file  ⇥run(“a”)
///     new   ····run("b")      made  ⇥run(“b”)      only what differs between old and new changes
struct LooseMatch {
  /// A character, or a run of blanks.
  private struct Unit: Equatable {
    var text: String
    var offset: Int
    var line: Int
    var isIndent = false

    var isBlank: Bool { folded == " " }
    var folded: Character { text.first.map { LooseMatch.plainForms[$0] ?? $0 } ?? " " }
    var hasTab: Bool { text.contains("\t") }

    static func == (a: Unit, b: Unit) -> Bool { a.text == b.text && a.isIndent == b.isIndent }
  }

  private static let plainForms: [Character: Character] = [
    "\t": " ", "\u{A0}": " ", "\u{202F}": " ", "\u{2007}": " ", "‘": "'", "’": "'", "“": "\"", "”": "\"", "„": "\"",
  ]
  /// In bytes. Longer texts must match exactly.
  private static let longest = (file: 4 << 20, edit: 16 << 10)

  let edit: Edit

  /// Nil unless exactly one place matches.
  init?(replacing old: ArraySlice<UInt8>, with new: ArraySlice<UInt8>, in text: Rope) {
    guard text.count <= Self.longest.file, max(old.count, new.count) <= Self.longest.edit else { return nil }
    let (file, old, new) = (Self.units(of: text.bytes[...]), Self.units(of: old), Self.units(of: new))
    let (all, wanted) = (file.map(\.folded), old.map(\.folded))
    let places = all.indices.filter { start in
      all[start...].starts(with: wanted) && Self.indents(of: old, as: file[start...]) != nil
    }
    guard places.count == 1, let indents = Self.indents(of: old, as: file[places[0]...]) else { return nil }
    let found = Array(file[places[0]...].prefix(old.count))
    // Quotes are curled only in a line of prose that has such quotes already.
    let curledLines = Set(
      old.indices.filter { "'\"".contains(old[$0].text) && old[$0].text != found[$0].text }.map { old[$0].line })
    let code = Set(new.filter { "`=<([{".contains($0.text) }.map(\.line))
    let isLineForLine = old.last?.line == new.last?.line

    var made = found.map(\.text)
    for step in new.difference(from: old) {
      switch step {
      case .remove(let index, _, _): made.remove(at: index)
      case .insert(let index, let unit, _):
        let opens = index == 0 || new[index - 1].text.allSatisfy(\.isWhitespace)
        let curls = (isLineForLine || unit.line == 0) && curledLines.contains(unit.line) && !code.contains(unit.line)
        let curled = ["'": opens ? "‘" : "’", "\"": opens ? "“" : "”"][unit.text]
        made.insert(unit.isIndent ? indents(unit.text) : curls ? curled ?? unit.text : unit.text, at: index)
      }
    }
    let start = found[0].offset
    edit = Edit(start..<start + found.reduce(0) { $0 + $1.text.utf8.count }, text: ArraySlice(made.joined().utf8))
  }

  /// How the file writes an indentation. Nil if the blanks differ by more than their style.
  private static func indents(of old: [Unit], as file: ArraySlice<Unit>) -> ((String) -> String)? {
    let pairs = zip(old, file).filter { $0.isBlank && $0.text.count != $1.text.count || $0.hasTab != $1.hasTab }
    guard pairs.allSatisfy({ $0.hasTab || $1.hasTab }) else { return nil }
    guard pairs.contains(where: \.1.isIndent) else { return { $0 } }
    let depths = zip(old, file).filter { $1.isIndent }
    let width = { (text: String, tab: Int) in text.reduce(0) { $0 + ($1 == "\t" ? tab : 1) } }
    guard let tab = (1...8).first(where: { tab in depths.allSatisfy { width($0.text, tab) == width($1.text, tab) } })
    else { return nil }
    let usesTabs = depths.contains(where: \.1.hasTab)
    return { indent in
      let tabs = usesTabs ? width(indent, tab) / tab : 0
      return String(repeating: "\t", count: tabs) + String(repeating: " ", count: width(indent, tab) - tabs * tab)
    }
  }

  private static func units(of text: ArraySlice<UInt8>) -> [Unit] {
    var units: [Unit] = []
    var offset = 0
    for character in String(utf8: text) {
      var unit = Unit(
        text: String(character), offset: offset, line: units.last.map { $0.line + ($0.text == "\n" ? 1 : 0) } ?? 0)
      offset += unit.text.utf8.count
      guard !unit.isBlank || units.last?.isBlank != true else {
        units[units.count - 1].text += unit.text
        continue
      }
      unit.isIndent = unit.isBlank && units.last.map { $0.text == "\n" } ?? true
      units.append(unit)
    }
    return units
  }
}
