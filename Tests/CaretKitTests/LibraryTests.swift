import CaretKit
import Foundation
import Testing

struct LibraryTests {
  private static let modules = ["CaretKit", "CaretEditing", "CaretLayout", "CaretRebase", "CaretText"]

  @Test func aMergeKeepsLiveTextAndNamesConflicts() throws {
    let clean = try Merge(base: "f(a,b)", live: "f(a,b) // sum", incoming: "f(a, b)", unit: .utf16)
    #expect(clean.text == "f(a, b) // sum" && clean.conflicts.isEmpty)
    let merge = try Merge(base: "🚲\nred\n", live: "🚲\nblue\n", incoming: "🚲\ngreen\n", unit: .utf16)
    #expect(merge.text == "🚲\nblue\n")
    #expect(merge.conflicts.map(\.range.lowerBound) == [3] && merge.conflicts[0].incoming.hasPrefix("green"))
  }

  @Test func aTokenizerFindsUnits() throws {
    let tokenizer = try Tokenizer("🚲 can't stop. Go", unit: .utf16)
    #expect(tokenizer.range(enclosing: 5, of: .word, .forward) == 3..<8)
    #expect(tokenizer.boundary(from: 0, of: .character, .forward) == 2)
    #expect(tokenizer.boundary(from: 17, of: .sentence, .backward) == 15)
  }

  @Test func aScrollAreaClearsAKeyboardAndComesBack() throws {
    var area = try ScrollArea(frame: Frame(x: 0, y: 0, width: 300, height: 400), contentHeight: 800, scrollTop: 15)
    try area.reveal(Frame(x: 0, y: 340, width: 2, height: 40))
    try area.setKeyboard(Frame(x: 0, y: 240, width: 300, height: 160))
    #expect(area.scrollTop == 150 && area.bottomInset == 160)
    for bad in [Double.nan, .infinity, -1] {
      #expect(throws: CaretError.self) { try area.setKeyboard(Frame(x: 0, y: 0, width: 300, height: bad)) }
    }
    try area.setKeyboard(nil)
    #expect(area.scrollTop == 15 && area.bottomInset == 0)
  }

  @Test func theLibrariesImportOnlyEachOtherAndPortableC() throws {
    let imported = try Self.modules.flatMap(lines).filter { $0.hasPrefix("import ") || $0.hasPrefix("@_exported") }
      .compactMap { $0.split(separator: " ").last.map(String.init) }
    #expect(Set(imported).subtracting(Self.modules) == ["CICU", "CCancellation"])
  }

  @Test(arguments: modules)
  func everyPublicSymbolIsDocumented(module: String) throws {
    let lines = try lines(of: module).filter { $0 != "@discardableResult" }
    let bare = zip(lines, lines.dropFirst()).filter { $1.hasPrefix("public ") && !$0.hasPrefix("///") }
    #expect(bare.map(\.1) == [])
  }

  @Test func everyNamedCommandExists() throws {
    let names = try lines(of: "CaretKit").compactMap { $0.wholeMatch(of: /public static var (\w+): Command .*/)?.1 }
    #expect(names.count > 20 && names.allSatisfy { Editor.Command(rawValue: String($0)) != nil })
  }

  private func lines(of module: String) throws -> [String] {
    let folder = URL(filePath: #filePath).appending(path: "../../../Sources/\(module)").standardized
    return try FileManager.default.subpathsOfDirectory(atPath: folder.path).filter { $0.hasSuffix(".swift") }
      .flatMap { try String(contentsOf: folder.appending(path: $0), encoding: .utf8).split(separator: "\n") }
      .map { $0.trimmingCharacters(in: .whitespaces) }
  }
}
