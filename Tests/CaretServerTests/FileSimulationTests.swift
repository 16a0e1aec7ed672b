import CaretRPC
import CaretStorage
import Foundation
import TestSupport
import Testing

@testable import CaretServer

/// Two editors, autosave, saves, a slow writer and branch switches, in a seeded order, on a real file.
@Suite struct FileSimulationTests {
  @Test(arguments: 0..<12) func everyTypedTokenIsThereOnce(seed: Int) throws {
    let day = try WorkingDay(seed: seed)
    // On a long day the file holds more texts than are remembered.
    for _ in 0..<(seed < 2 ? 150 : 30) { try day.step() }
    try day.editors[0].call("save")
    let text = try day.site.text("f")
    let words = text.split { !$0.isLetter && !$0.isNumber }.map(String.init)
    let reported = try Field(day.editors[0].call("hunks"))["hunks"].elements().filter { $0["kind"].value != "change" }
      .compactMap { $0["other"].value?.stringValue }
    for token in day.tokens {
      let count = words.count { $0 == token }
      #expect(count == 1 || (count == 0 && reported.contains { $0.contains(token) }), "\(token) in\n\(text)")
    }
    #expect(try day.editors[1].text == text)
  }
}

private final class WorkingDay {
  let site: Site
  let editors: [OpenFile]
  private(set) var tokens: [String] = []
  private var random: SeededRandom
  private var toolRuns = 0

  init(seed: Int) throws {
    site = try Site()
    // Every other day, all work is done on stand-ins.
    site.daemon.server.scheduler.isShared = seed.isMultiple(of: 2)
    site.daemon.server.scheduler.leastOffLoop = 0
    random = SeededRandom(seed: seed)
    let text = (0..<6).map { "def job\($0)():\n    value\($0) = load(\($0))\n    return value\($0)\n\n" }.joined()
    editors = [try site.open("f", holding: text), try site.open("f")]
  }

  func step() throws {
    switch random.below(8) {
    case 0: try autosave()
    case 1: try random.pick(editors).call("save")
    case 2: try writeSlowly()
    case 3: try switchBranches()
    case 4: try writeFromAStaleRead()
    default: try type()
    }
    site.daemon.wait(milliseconds: random.pick([0, 100, 4000]))
  }

  /// A word at the end of a line, or a line of its own.
  private func type() throws {
    let editor = random.pick(editors)
    let lines = try editor.text.split(separator: "\n", omittingEmptySubsequences: false)
    let anchor = lines.prefix(1 + random.below(lines.count - 1)).joined(separator: "\n")
    let token = "typed\(tokens.count)x"
    tokens.append(token)
    try editor.type(random.pick([" # \(token)", "\n    \(token)()"]), after: anchor)
  }

  private func autosave() throws {
    let editor = random.pick(editors)
    try editor.call("refresh", ["saving": true])
    try site.write(editor.text.utf8, to: "f")
    editor.client.notify("textDocument/didSave", ["textDocument": ["uri": editor.uri]])
  }

  private func rewritten(_ text: String) -> String {
    toolRuns += 1
    let job = random.below(6)
    // It must change something: a file that returns exactly to an earlier text takes saved typing back on purpose.
    return random.below(2) == 0 || !text.contains("load(\(job)")
      ? "import tool\(toolRuns)\n" + text : text.replacing("load(\(job)", with: "load(\(job), \(toolRuns)")
  }

  private func writeFromAStaleRead() throws {
    let read = try site.text("f")
    try type()
    try autosave()
    try type()
    try editors[0].disk(rewritten(read))
  }

  private func writeSlowly() throws {
    let bytes = Array(rewritten(try site.text("f")).utf8)
    let cut = random.below(bytes.count)
    let writer = try FileWriter(site["f"], keeping: 0)
    try writer.write(bytes[..<cut])
    try type()
    let saver = random.pick(editors)
    saver.beginSaving()
    site.daemon.wait(milliseconds: random.pick([50, 2 * FileWatcher.quiet]))
    try writer.write(bytes[cut...])
    writer.close()
    saver.client.waitForAnswer()
  }

  /// Other branches lack some functions, and have other ones.
  private func switchBranches() throws {
    let home = try site.text("f")
    for _ in 0...random.below(3) {
      let kept = home.components(separatedBy: "\n\n").filter { _ in random.below(3) > 0 }
      try editors[0].disk(rewritten((kept + ["def other():\n    pass\n"]).joined(separator: "\n\n")))
      if random.below(2) == 0 { try type() }
    }
    try editors[0].disk(home)
  }
}
