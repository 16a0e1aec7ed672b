import CaretRPC

/// Compares what a script expects with what it got.
package enum Expectation {
  /// A longer value is cut in a complaint.
  private static let quoteLimit = 400

  /// Nil if `expected` is a subset of `actual`; else where they first differ, and how.
  ///
  /// An object may leave members out, and its nulls also match absent ones. An array must have the same length.
  package static func mismatch(_ expected: JSON, _ actual: JSON?, at path: String) -> String? {
    switch (expected, actual) {
    case (.null, nil): return nil
    case (.object(let members), .object?):
      return members.lazy.compactMap { mismatch($0.value, actual?[$0.key], at: "\(path).\($0.key)") }.first
    case (.array(let wanted), .array(let elements)?) where wanted.count == elements.count:
      return wanted.indices.lazy.compactMap { mismatch(wanted[$0], elements[$0], at: "\(path)[\($0)]") }.first
    default:
      guard expected != actual else { return nil }
      return "\(path) differs" + contrast(expected.description, actual?.description ?? "nothing")
    }
  }

  /// Nil if the view looks as expected.
  static func mismatch(_ expected: SelectionPicture, _ actual: SelectionPicture) -> String? {
    let drawn = expected.selections.isEmpty ? SelectionPicture(text: actual.text, selections: []) : actual
    guard expected != drawn else { return nil }
    return "the picture differs" + contrast(JSON.string(expected.drawing).description, "\(JSON.string(drawn.drawing))")
  }

  /// Both values on lines of their own. Long ones start a little before their first difference.
  private static func contrast(_ expected: String, _ actual: String) -> String {
    let (a, b) = (expected.unicodeScalars, actual.unicodeScalars)
    let common = zip(a, b).prefix { $0 == $1 }.count
    let skipped = common < quoteLimit / 2 ? 0 : common - quoteLimit / 4
    let cut = [a, b].map { (skipped > 0 ? "…" : "") + String($0.dropFirst(skipped)).clipped(to: quoteLimit) }
    return "\n  expected: \(cut[0])\n  got:      \(cut[1])"
  }
}

extension String {
  /// At most `limit` scalars, and an ellipsis if there were more.
  func clipped(to limit: Int) -> String {
    let head = unicodeScalars.prefix(limit)
    return head.endIndex == endIndex ? self : String(head) + "…"
  }
}
