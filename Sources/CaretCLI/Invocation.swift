import CaretClient
import CaretRPC
import CaretSystem

/// A command line that has been checked against its command's options and operands.
package struct Invocation {
  /// A longer timeout is refused: a year.
  private static let secondsLimit = 365 * 24 * 3600

  package let command: Command
  package private(set) var operands: [String] = []
  /// An option that takes no value has an empty one.
  private var values: [Option: String] = [:]

  /// Options may stand anywhere before `--`, as `--name VALUE` or `--name=VALUE`.
  package init(_ arguments: [String]) throws(Failure) {
    var rest = arguments[...]
    if rest.first == "help" { rest = rest.dropFirst().prefix(1) + [Option.help.rawValue] }
    if let name = rest.first, !name.hasPrefix("-") {
      guard let named = Command(rawValue: name), named != .stdio else {
        throw Failure("unknown command \(RPCError.quoted(name)); caretd --help lists the commands")
      }
      command = named
      rest.removeFirst()
    } else {
      command = .stdio
    }
    while let argument = rest.popFirst(), argument != "--" {
      if argument.hasPrefix("-") && argument != "-" {
        try takeOption(argument, from: &rest)
      } else {
        operands.append(argument)
      }
    }
    if has(.help) { return }
    if command == .filter && operands.count != 1 { throw misuse("name one file, then --, then the command") }
    operands += rest
    let allowed = command.operands.count
    if operands.count < allowed.lowerBound { throw misuse("an operand is missing") }
    if operands.count > allowed.upperBound {
      throw misuse("unexpected operand \(RPCError.quoted(operands[allowed.upperBound]))")
    }
  }

  package subscript(option: Option) -> String? { values[option] }

  package func has(_ option: Option) -> Bool { values[option] != nil }

  func path(_ option: Option) -> FilePath? { values[option].map { FilePath($0) } }

  /// The operands, as names of files.
  var paths: [FilePath] { operands.map { FilePath($0) } }

  func seconds(_ option: Option) throws(Failure) -> Int? {
    guard let value = values[option] else { return nil }
    guard let seconds = Int(value), (0...Self.secondsLimit).contains(seconds) else {
      throw misuse("\(option.rawValue) takes a whole number from 0 to \(Self.secondsLimit)")
    }
    return seconds
  }

  private mutating func takeOption(_ argument: String, from rest: inout ArraySlice<String>) throws(Failure) {
    let parts = argument.utf8.split(separator: UInt8(ascii: "="), maxSplits: 1, omittingEmptySubsequences: false)
      .map { String(Substring($0)) }
    guard let option = parts[0] == "-h" ? .help : Option(rawValue: parts[0]),
      option == .help || command.options.contains(option)
    else { throw misuse("unknown option \(RPCError.quoted(parts[0]))") }
    guard let valueName = option.valueName else {
      guard parts.count == 1 else { throw misuse("\(option.rawValue) takes no value") }
      values[option] = ""
      return
    }
    guard let value = parts.count == 2 ? parts[1] : rest.popFirst(), !value.isEmpty,
      parts.count == 2 || !value.hasPrefix("--")
    else { throw misuse("\(option.rawValue) needs its \(valueName)") }
    values[option] = value
  }

  private func misuse(_ complaint: String) -> Failure {
    Failure("\(complaint)\nUsage: \(command.synopsis)\nMore in: \(command.title) --help")
  }
}
