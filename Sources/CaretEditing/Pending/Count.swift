import CaretText

/// A count that is typed before a command: Emacs's prefix argument.
struct Count: Equatable, Sendable {
  enum Key: Equatable {
    case timesFour, negate
    case digit(Int)
  }

  enum Form {
    /// Only `ctrl+u`, which some commands take as a switch.
    case fours
    /// Only a minus sign.
    case sign
    case number
  }

  /// Never further from zero than `Command.countLimit`.
  private(set) var value: Int
  private(set) var form: Form
  /// Whether a digit that is typed now belongs to it.
  private(set) var isOpen = true

  /// What `key` makes of the count so far.
  static func after(_ key: Key, _ count: Count?) -> Count? {
    let bounded = { (value: Int) in max(-Command.countLimit, min(value, Command.countLimit)) }
    let value = count?.value ?? 1
    switch (key, count?.form) {
    case (.timesFour, .number): return Count(value: value, form: .number, isOpen: false)
    case (.timesFour, _): return Count(value: bounded(4 * value), form: .fours)
    case (.negate, .number): return Count(value: -value, form: .number)
    case (.negate, .sign): return nil
    case (.negate, _), (.digit(0), .sign): return Count(value: -1, form: .sign)
    case (.digit(let digit), .number):
      return Count(value: bounded(10 * value + (value < 0 ? -digit : digit)), form: .number)
    case (.digit(let digit), .sign): return Count(value: -digit, form: .number)
    case (.digit(let digit), _): return Count(value: digit, form: .number)
    }
  }

  /// What typing `byte` does to it; nil if that is text to insert.
  func key(typing byte: UInt8) -> Key? {
    guard isOpen else { return nil }
    if byte == UInt8(ascii: "-") { return form == .number ? nil : .negate }
    return (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(byte) ? .digit(Int(byte - UInt8(ascii: "0"))) : nil
  }
}

extension Count {
  /// As if `value` had been typed.
  init(_ value: Int) { self.init(value: value, form: .number) }
}

extension Direction {
  var opposite: Direction { self == .forward ? .backward : .forward }

  /// That of a count.
  init(of count: Int) { self = count < 0 ? .backward : .forward }
}

extension Action {
  /// What to do, and how often, for a count that may be zero or negative. Nil for nothing.
  func repeated(_ count: Int) -> (action: Action, count: Int)? {
    switch self {
    case _ where count > 0: (self, count)
    case .move(let motion, let extends): (.move(motion.opposite, extends: extends), -count)
    case .kill(let motion): (.kill(motion.opposite), -count)
    case .find(let direction): (.find(direction.opposite), -count)
    case .moveLines(let direction): (.moveLines(direction.opposite), -count)
    case .cancel, .select, .selectToMark, .deleteToMark, .swapWithMark, .copyToKillRing: (self, 1)
    default: nil
    }
  }
}

extension Motion {
  /// A motion to a fixed place is its own opposite.
  var opposite: Motion {
    switch self {
    case .unit(let granularity, let direction): .unit(granularity, direction.opposite)
    case .sideways(let granularity, let side): .sideways(granularity, side == .left ? .right : .left)
    case .row(let direction): .row(direction.opposite)
    case .page(let direction): .page(direction.opposite)
    case .stride(let stride, let direction): .stride(stride, direction.opposite)
    case .edge, .rowEnd, .lines, .indentation, .matchingBracket: self
    }
  }
}
