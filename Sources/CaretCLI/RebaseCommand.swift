import CaretClient
import CaretRPC
import CaretRebase
import CaretText

/// `caretd rebase`.
enum RebaseCommand {
  static func perform(_ invocation: Invocation) throws -> Int32 {
    let (oldPath, newPath) = (invocation.operands[0], invocation.operands[1])
    let places = try invocation.operands.dropFirst(2).map { try LineAndColumn(parsing: $0.description) }
    guard oldPath != "-" || newPath != "-" else { throw Failure("only one of OLD and NEW can be standard input") }
    let old = Rope(try Console.readText(oldPath, in: invocation.charset()))
    let new = Rope(try Console.readText(newPath, in: invocation.charset()))
    let offsets = try Failure.naming(Console.name(of: oldPath)) { try places.map { try $0.offset(in: old) } }

    let rebase = Rebase(from: old.string, to: new.string)
    let moves = zip(places, offsets.map { LineAndColumn(at: rebase.map(Selection(caret: $0)).active, in: new) })
    if invocation.has(.json) {
      try Console.print(json: ["positions": .array(moves.map { ["old": $0.json, "new": $1.json] })])
    } else {
      try Console.print(moves.map { "\($0) -> \($1)" }.joined(separator: "\n"))
    }
    return ExitStatus.success
  }
}
