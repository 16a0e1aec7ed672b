/// One of the texts of a merge.
enum Version: CaseIterable {
  case base, live, incoming, result

  /// The two that were made from the base, each with the other.
  static var sides: [(own: Version, other: Version)] { [(.live, .incoming), (.incoming, .live)] }
}

/// A value for each text of a merge.
struct Four<Value> {
  var base: Value
  var live: Value
  var incoming: Value
  var result: Value

  subscript(version: Version) -> Value {
    get {
      switch version {
      case .base: base
      case .live: live
      case .incoming: incoming
      case .result: result
      }
    }
    set {
      switch version {
      case .base: base = newValue
      case .live: live = newValue
      case .incoming: incoming = newValue
      case .result: result = newValue
      }
    }
  }
}

extension Four {
  init(_ value: (Version) -> Value) {
    self.init(base: value(.base), live: value(.live), incoming: value(.incoming), result: value(.result))
  }
}

extension Four<Int> {
  static var zero: Four { Four(base: 0, live: 0, incoming: 0, result: 0) }

  static func + (a: Four, b: Four) -> Four { Four { a[$0] + b[$0] } }

  /// How many more the result has than it would if each side's change applied in full.
  var surplus: Int { result - (live + incoming - base) }
}
