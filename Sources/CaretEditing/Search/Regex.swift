import CICU
import CaretText

/// One of ICU's regular expressions at work on a rope, of which it reads only what it needs. Offsets are bytes.
final class Regex {
  /// How many more steps a search may take for each character that it has left behind.
  private static let stepsPerCharacter = 64

  private let handle: OpaquePointer
  private let text: Rope
  private let length: Int
  /// The steps that are left. They are counted, so a pattern is stopped at the same place on any machine.
  private var allowance: Int
  private var position = 0

  init(_ pattern: [UInt8], isLiteral: Bool, ignoresCase: Bool, over text: Rope, allowance: Int) throws(EditingError) {
    var fault: UnsafePointer<CChar>?
    guard let handle = caret_regex_open(pattern, Int32(pattern.count), isLiteral, ignoresCase, &fault) else {
      let words = fault.map { String(cString: $0) }?.lowercased().split(separator: "_").drop {
        $0 == "u" || $0 == "regex"
      }
      throw .badQuery("is no pattern that ICU takes: " + (words ?? []).joined(separator: " "))
    }
    self.handle = handle
    self.text = text
    self.allowance = allowance
    length = text.units(upTo: text.count, .utf16)
    let source = CaretRegexText(
      context: Unmanaged.passUnretained(self).toOpaque(), length: Int64(length),
      read: { context, position, bytes, start in
        guard let context, let bytes, let start else { return 0 }
        return Unmanaged<Regex>.fromOpaque(context).takeUnretainedValue().read(around: Int(position), bytes, start)
      },
      proceed: { context, steps, position in
        guard let context else { return false }
        return Unmanaged<Regex>.fromOpaque(context).takeUnretainedValue().spend(Int(steps), at: Int(position))
      })
    caret_regex_set_text(handle, source)
  }

  deinit { caret_regex_close(handle) }

  var groupCount: Int { Int(caret_regex_group_count(handle)) }

  func group(named name: String) -> Int? {
    let number = Int(caret_regex_group_named(handle, name))
    return number < 0 || name.utf8.contains(0) ? nil : number
  }

  /// The first match that starts from `first` to `last` and does not pass `limit`. Without `first` it goes on after
  /// the last match.
  func find(from first: Int?, through last: Int, limit: Int) throws(EditingError) -> Range<Int>? {
    let start = first.map { text.units(upTo: $0, .utf16) }
    position = start ?? position
    let units = { [text, length] in Int64($0 == text.count ? length : text.units(upTo: $0, .utf16)) }
    switch caret_regex_find(handle, Int64(start ?? -1), units(last), units(limit)) {
    case .found: return range(ofGroup: 0)
    case .none: return nil
    case .stopped: throw .runawaySearch
    }
  }

  /// In the last match; nil for a group that took no part in it.
  func range(ofGroup group: Int) -> Range<Int>? {
    let (start, end) = (Int(caret_regex_start(handle, Int32(group))), Int(caret_regex_end(handle, Int32(group))))
    return start < 0 || end < start ? nil : offset(at: start)..<offset(at: end)
  }

  private func offset(at position: Int) -> Int {
    length == text.count ? position : text.offset(afterUnits: position, .utf16)
  }

  /// A window reaches back a little, so that backtracking over its start does not read two windows by turns.
  private func read(around position: Int, _ bytes: UnsafeMutablePointer<UInt8>, _ start: UnsafeMutablePointer<Int64>)
    -> Int32
  {
    let first = text.scalarStart(at: offset(at: position) - CaretRegexWindow / 8)
    let window = text.bytes(in: first..<text.scalarStart(at: first + CaretRegexWindow))
    bytes.update(from: window, count: window.count)
    start.pointee = Int64(text.units(upTo: first, .utf16))
    return Int32(window.count)
  }

  private func spend(_ steps: Int, at reached: Int) -> Bool {
    allowance += Self.stepsPerCharacter * max(0, reached - position) - steps
    position = max(position, reached)
    return allowance >= 0 && !Cancellation.isRequested
  }
}
