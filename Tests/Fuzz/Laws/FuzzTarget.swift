/// What is fuzzed. Each target takes any bytes, and throws if they break one of its laws.
package enum FuzzTarget: String, CaseIterable, Sendable {
  case framing, json, script, key, file, journal, rebase, merge, lines, audit, ledger, projects, session, standins, mcp,
    hook

  package func check(_ input: [UInt8]) throws {
    var choices = Choices(input)
    switch self {
    case .framing: try ParserLaws.framing(input)
    case .json: try ParserLaws.json(input)
    case .script: try ParserLaws.script(input)
    case .key: try ParserLaws.key(input)
    case .file: try ParserLaws.file(input)
    case .journal: try JournalLaws.unpacking(input)
    case .rebase: try DiffLaws.rebase(&choices)
    case .merge: try DiffLaws.merge(&choices)
    case .lines: try MergeLaws.lines(&choices)
    case .audit: try AuditLaws.spoiling(&choices)
    case .ledger: try LedgerLaws().play(&choices)
    case .projects: try ProjectLaws().play(&choices)
    case .session: try SessionLaws().play(&choices)
    case .standins: try SessionLaws.compareWithStandIns(choices)
    case .mcp: try AgentLaws.mcp(input)
    case .hook: try AgentLaws.hook(input)
    }
  }
}

struct BrokenLaw: Error, CustomStringConvertible {
  let description: String
}

func require(_ holds: Bool, _ law: @autoclosure () -> String) throws {
  if !holds { throw BrokenLaw(description: "broken law: \(law())") }
}

/// Adds the case, in words that a test can be written from, to a law that `check` breaks.
func describing(_ input: @autoclosure () -> String, _ check: () throws -> Void) throws {
  do { try check() } catch { throw BrokenLaw(description: "\(error): \(input())") }
}
