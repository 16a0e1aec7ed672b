import CaretText
import Foundation
import TestSupport
import Testing

@testable import CaretEditing

/// Seeded keyboard macros leave the same text, caret and region here as in the real Emacs. `MACROS` says how many of
/// each theme to play.
@Suite(.enabled(if: RealEmacs.path != nil, "set EMACS to GNU Emacs 30")) struct EmacsMacroTests {
  enum Theme: CaseIterable {
    case prose, expressions, lines, blanks, marks, counts, search, patterns, fill, completion
  }

  private static let macroCount = ProcessInfo.processInfo.environment["MACROS"].flatMap(Int.init) ?? 60
  private static let pieces = [
    "tin", "tin", "Tin", "tinsel", "pan", "pane", "panEl", "a", "it's", "été", "x_1", "a-b", " ", " ", " ", " ", " ",
    " ", " ",
    "  ", "\t", "\n", "\n", "\n\n", "\n  ", " \n \n", ". ", ".  ", ".\n", "?\" ", "!)  ", ",", "(", "(", ")", ")", "[",
    "}", "'",
  ]
  private static let moves = ["C-f", "C-b", "M-f", "M-b", "C-a", "C-e", "C-n", "C-p"]
  private static let counts = ["C-u", "C-u 2", "C-u 3", "M-2", "M-1", "M--", "M-- 2", "C-u -", "M-0", "C-u 1 2", "C-3"]

  private func keys(of theme: Theme) -> [String] {
    switch theme {
    case .prose: ["M-a", "M-e", "M-{", "M-}", "M-k", "C-x DEL", "M-h", "M-t", "C-y"]
    case .expressions:
      ["C-M-f", "C-M-b", "C-M-k", "C-M-<backspace>", "C-M-SPC", "C-M-n", "C-M-p", "C-M-u", "C-M-d", "C-y"]
    case .lines: ["C-x C-t", "C-S-<backspace>", "C-k", "M-^", "C-y", "M-z a", "M-z T", "M-z )", "C-o"]
    case .blanks: ["M-SPC", "M-SPC M-SPC", "M-SPC M-SPC M-SPC", "M-\\", "M-^", "C-SPC"]
    case .marks:
      ["C-SPC", "C-x C-x", "C-x h", "M-@", "M-h", "C-g", "M-@ C-w", "M-@ M-w", "C-y", "C-S-f", "M-<", "M->", "DEL"]
    case .counts: Self.moves + ["C-d", "DEL", "M-d", "M-DEL", "C-k", "C-t", "M-u", "M-l", "M-c", "x", "C-y"]
    case .search: ["C-s", "C-r"]
    case .patterns: ["C-M-s"]
    case .fill: ["M-q", "M-q", "C-x h M-q C-g", "M-h M-q C-g", "M-}"]
    case .completion:
      [
        "C-e M-/", "C-e M-/ M-/", "C-e M-/ M-/ M-/", "SPC , C-b t M-/", "SPC , C-b P a M-/ M-/", "C-e SPC p M-/",
        "C-e SPC T I M-/", "M-f",
      ]
    }
  }

  /// One command with its count, or one whole search.
  private func phrase(of theme: Theme, _ random: inout SeededRandom) -> String {
    if random.below(5) == 0 { return random.pick(Self.moves) }
    let key = random.pick(keys(of: theme))
    if theme == .search || theme == .patterns {
      let typed = ["t", "t i", "i", "n", "p a", "a", "T", "SPC", "e", "é"]
      let more =
        theme == .patterns ? typed + ["C-s", "."] : typed + ["C-s", "C-s", "C-s", "C-r", "C-r", "DEL", "C-w", "C-j"]
      let middle = (0..<random.below(4)).map { _ in random.pick(more) }
      let ends = ["C-g C-g", "C-f", "C-f C-x C-x", "M-d"] + (middle.contains("DEL") ? [] : ["RET", "RET"])
      return ([key, random.pick(typed + [key + " t"])] + middle + [random.pick(ends)]).joined(separator: " ")
    }
    let takesCount = ![.fill, .completion].contains(theme) && !["C-SPC", "C-x C-x", "M-<", "M->"].contains(key)
    guard takesCount && random.below(theme == .counts ? 1 : 3) == 0 else { return key }
    let count = random.pick(Self.counts)
    return count == "M-0" && (key.hasSuffix("-t") || key == "C-o") ? key : count + " " + key
  }

  private func text(for theme: Theme, _ random: inout SeededRandom) -> String {
    guard theme == .fill else { return random.text(pieces: random.below(40), from: Self.pieces) }
    let prefix = random.pick(["", "", "  ", "> ", "\t", "# "])
    // Emacs drops the space after a lone closing bracket that starts a paragraph, which joins two words.
    let lines =
      Self.pieces.filter { !$0.contains("\n") }.map { ")}'!".contains($0.prefix(1)) ? "a" + $0 : $0 } + [
        "\n" + prefix, "\n" + prefix, ".\n" + prefix, "\n\n" + prefix,
      ]
    return random.pick([prefix, prefix, "- "]) + random.text(pieces: random.below(60), from: lines)
  }

  @Test(arguments: Theme.allCases) func macrosEndAsInEmacs(theme: Theme) throws {
    var random = SeededRandom(seed: Theme.allCases.firstIndex(of: theme) ?? 0)
    // Each beginning of a macro is played too, so that a failure names the first key that differs.
    let macros = (0..<Self.macroCount).map { _ in
      let text = Rope(text(for: theme, &random))
      let before = Picture(text, [Selection(caret: random.offset(in: text))]).drawing
      let phrases = (0..<5).map { _ in phrase(of: theme, &random) }
      return phrases.indices.map { (before: before, keys: phrases[...$0].joined(separator: " ")) }
    }
    let answers = try RealEmacs.play(macros.flatMap { $0 })
    for (index, macro) in macros.enumerated() {
      for ((before, keys), expected) in zip(macro, answers[(5 * index)...]) {
        // In an empty text, Emacs's ctrl+x ctrl+t adds one line more than it needs.
        if keys.contains("C-x C-t") && expected.allSatisfy({ $0 == "\n" || $0 == "‸" }) { break }
        var test = TestEditor(before, profile: .emacs)
        test.editor.fillColumn = 24
        test.editor.state.killRing.add([Array("old".utf8)], joining: nil)
        try test.press(keys)
        guard test.drawing != expected else { continue }
        Issue.record(
          "\(keys) in \(before.debugDescription) gives \(test.drawing.debugDescription), not \(expected.debugDescription)"
        )
        break
      }
    }
  }
}
