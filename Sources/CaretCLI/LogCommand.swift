import CaretClient
import CaretRPC
import CaretStorage
import CaretSystem

/// `caretd log`.
enum LogCommand {
  /// The most pluses and minuses on a line.
  private static let barWidth = 24

  static func perform(_ invocation: Invocation) throws -> Int32 {
    let since = try invocation[.since].map { try Dates.now - milliseconds(in: $0.description) }
    let file = try JournalFile(invocation.operands.first, invocation)
    let entries = try file.store?.entries(under: file.path, since: since ?? .min) ?? []
    if invocation.has(.json) {
      var identities: [FilePath: JSON] = [:]
      for path in Set(entries.map(\.path)) { identities[path] = JournalFile.identity(of: path) }
      try Console.print(json: ["entries": .array(entries.map { $0.json.adding(identities[$0.path] ?? [:]) })])
    } else if entries.isEmpty {
      Console.complain("the journal has no entries" + (invocation.operands.first.map { " of \($0)" } ?? ""))
    } else {
      try Console.print(lines(of: entries).joined(separator: "\n"))
    }
    return ExitStatus.success
  }

  /// Such as `12  2031-05-04 17:03:59  typing (Neovim)  src/a.c  | 3 ++-`.
  private static func lines(of entries: [JournalEntry]) -> [String] {
    let rows = entries.map { entry in
      let origin = entry.origin
      let who =
        (origin.kind == .typing ? "typing" : origin.source) + (origin.author.map { " (\($0))" } ?? "")
        + (origin.kind == .typing ? "" : origin.sessionLabel.map { " #\($0)" } ?? "")
      let name = JournalFile.name(of: entry.path).description
      return [
        "\(entry.id)", Dates.localTime(origin.time), Style.harmless(who), Style.harmless(name),
        stat(added: entry.added, removed: entry.removed),
      ]
    }
    let total = [
      counted(Set(entries.map(\.path)).count, "file"), counted(entries.reduce(0) { $0 + $1.added }, "line") + " added",
      "\(entries.reduce(0) { $0 + $1.removed }) removed",
    ]
    return Table.lines(rows) + [total.joined(separator: ", ")]
  }

  static func stat(added: Int, removed: Int) -> String {
    let total = added + removed
    guard total > 0 else { return "| 0" }
    let bar = { (mark: String, count: Int) in
      String(repeating: mark, count: total <= barWidth || count == 0 ? count : max(1, count * barWidth / total))
    }
    return "| \(total) " + Console.style.added(bar("+", added)) + Console.style.removed(bar("-", removed))
  }

  private static func milliseconds(in age: String) throws -> Int {
    let units: [Character: Int] = ["s": 1000, "m": Dates.minute, "h": Dates.hour, "d": Dates.day]
    guard let unit = age.last.flatMap({ units[$0] }), let count = UInt32(age.dropLast()) else {
      throw Failure("--since takes a whole number and one of s, m, h and d, such as 10m")
    }
    return Int(count) * unit
  }
}
