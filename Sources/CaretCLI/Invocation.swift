import CaretClient
import CaretRPC
import CaretSystem

/// A command line that has been checked against its command's options and operands.
package struct Invocation {
  /// A larger number is refused: the seconds of a year.
  private static let numberLimit = 365 * 24 * 3600

  package let command: Command
  package private(set) var operands: [Argument] = []
  /// An option that takes no value has an empty one.
  private var values: [Option: [Argument]] = [:]

  /// Options may stand anywhere before `--`, as `--name VALUE` or `--name=VALUE`.
  package init(_ arguments: [Argument]) throws(Failure) {
    var rest = arguments[...]
    if rest.first == "help" { rest = rest.dropFirst().prefix(1) + [Argument(Option.help.rawValue)] }
    if let name = rest.first?.description, !name.hasPrefix("-") {
      guard let named = Command(rawValue: name), named != .stdio else {
        throw Failure("unknown command \(RPCError.quoted(name)); caretd --help lists the commands")
      }
      command = named
      rest.removeFirst()
    } else {
      command = .stdio
    }
    while let argument = rest.popFirst(), argument != "--" {
      if argument.description.hasPrefix("-") && argument != "-" {
        try takeOption(argument, from: &rest)
      } else {
        operands.append(argument)
      }
    }
    if has(.help) { return }
    if command == .filter && operands.count != 1 { throw misuse("name one file, then --, then the command") }
    if command == .turn && !operands.isEmpty { throw misuse("put -- before the command") }
    operands += rest
    let allowed = command.operands.count
    if operands.count < allowed.lowerBound { throw misuse("an operand is missing") }
    if operands.count > allowed.upperBound {
      throw misuse("unexpected operand \(RPCError.quoted(operands[allowed.upperBound].description))")
    }
  }

  /// The last, if it was given several times.
  package subscript(option: Option) -> Argument? { values[option]?.last }

  func all(_ option: Option) -> [Argument] { values[option] ?? [] }

  package func has(_ option: Option) -> Bool { values[option] != nil }

  func number(_ option: Option) throws(Failure) -> Int? {
    guard let value = self[option] else { return nil }
    guard let seconds = Int(value.description), (0...Self.numberLimit).contains(seconds) else {
      throw misuse("\(option.rawValue) takes a whole number from 0 to \(Self.numberLimit)")
    }
    return seconds
  }

  func charset() throws(Failure) -> Charset? {
    guard let name = self[.encoding]?.description else { return nil }
    guard let charset = Charset(known: name) else { throw misuse("unknown encoding \(RPCError.quoted(name))") }
    return charset
  }

  private mutating func takeOption(_ argument: Argument, from rest: inout ArraySlice<Argument>) throws(Failure) {
    let parts = argument.bytes.split(separator: UInt8(ascii: "="), maxSplits: 1, omittingEmptySubsequences: false)
      .map(Argument.init(bytes:))
    let name = parts[0].description
    guard let option = name == "-h" ? .help : Option(rawValue: name),
      option == .help || command.options.contains(option)
    else { throw misuse("unknown option \(RPCError.quoted(name))") }
    guard let valueName = option.valueName else {
      guard parts.count == 1 else { throw misuse("\(option.rawValue) takes no value") }
      values[option] = [""]
      return
    }
    guard let value = parts.count == 2 ? parts[1] : rest.popFirst(), !value.bytes.isEmpty,
      parts.count == 2 || !value.description.hasPrefix("--")
    else { throw misuse("\(option.rawValue) needs its \(valueName)") }
    values[option, default: []].append(value)
  }

  private func misuse(_ complaint: String) -> Failure {
    Failure("\(complaint)\nUsage: \(command.synopsis)\nMore in: \(command.title) --help")
  }
}
