import CaretEditing
import Foundation
import Testing

/// Holds the tables of protocol/commands.md to the code.
struct CommandsPageTests {
  /// The code spans in each cell of each row of the table under `heading`.
  private func table(_ heading: String) throws -> [[[String]]] {
    let page = URL(filePath: #filePath).appending(path: "../../../protocol/commands.md").standardized
    let lines = try String(contentsOf: page, encoding: .utf8).split(separator: "\n")
    let rows = lines.drop { !$0.hasSuffix("# " + heading) }.drop { !$0.hasPrefix("|") }.prefix { $0.hasPrefix("|") }
    return rows.dropFirst(2).map { row in
      row.split(separator: "|").map { $0.matches(of: /`([^`]+)`/).map { String($0.1) } }
    }
  }

  @Test func everyCommandIsListedOnce() throws {
    let moves = try table("Moves").flatMap { $0[0] }
    let others = try table("Other commands").flatMap { $0[0] }
    #expect((moves + moves.map { $0 + "AndModifySelection" } + others).sorted() == Command.names.sorted())
  }

  @Test(arguments: Profile.allCases) func everyKeyIsListed(profile: Profile) throws {
    var listed: [String: String] = [:]
    for row in try table("Every profile") + table("Changed in \(profile)") {
      for key in row[0] {
        if let twin = Command(name: row[1][0] + "AndModifySelection") {
          listed[try KeyStroke("shift+" + key).description] = twin.name
        }
        listed[key] = row[1][0]
      }
    }
    #expect(listed == Dictionary(uniqueKeysWithValues: Keymap().bindings(in: profile).map { ($0, $1.name) }))
  }
}
