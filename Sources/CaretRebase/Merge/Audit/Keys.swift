import CaretText

/// Finds the keys that one list has twice: `{"a": 1, "a": 2}`, `f(a, a=1)`, `<p id="a" id="b">`.
struct Keys {
  private(set) var doubled = Set<UInt32>()
  /// For each open bracket, its keys so far, and whether each had a value.
  private var lists: [[UInt32: Bool]] = [[:]]
  /// A hash of the tokens since the last blank, comma or bracket, and whether they start an item.
  private var run: (hash: UInt32, startsItem: Bool)?

  /// Call it for the tokens in order.
  mutating func read(_ index: Int, of tokens: Tokens, isQuoted: Bool) {
    let mark = isQuoted ? 0 : tokens.mark(index) ?? 0
    let next = index + 1 < tokens.count ? tokens.mark(index + 1) : nil
    let startsItem = tokens.startsItem(after: index - 1) && !isQuoted
    if lists.count == 1 && tokens.breaks(before: index) > 0 && !startsItem || mark == UInt8(ascii: "<") {
      lists[lists.count - 1] = [:]
    }
    let hasValue = (mark == UInt8(ascii: ":") || mark == UInt8(ascii: "=")) && next != mark
    guard hasValue || mark == UInt8(ascii: ",") || mark.nesting != 0 else {
      if run == nil || !(isQuoted || tokens.isAttached(index)) { run = (0, startsItem) }
      run = run.map { (($0.hash &* 31) &+ tokens.ids[index], $0.startsItem) }
      return
    }
    let isAttribute =
      mark == UInt8(ascii: "=") && tokens.isAttached(index) && next.map(Folding.quote) == UInt8(ascii: "\"")
    if let run, mark.nesting <= 0, run.startsItem || isAttribute,
      let other = lists[lists.count - 1].updateValue(hasValue, forKey: run.hash), other || hasValue
    {
      doubled.insert(run.hash)
    }
    run = nil
    if mark.nesting > 0 { lists.append([:]) }
    if mark.nesting < 0 { lists.removeLast() }
    if lists.isEmpty { lists = [[:]] }
  }
}
