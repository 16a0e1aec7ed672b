import Testing

/// `expected` is the merged picture, and then each conflict as "live|base|incoming".
func check(
  _ base: String, live: String, incoming: String, _ expected: String..., at source: SourceLocation = #_sourceLocation
) {
  #expect(merged(base, live: live, incoming: incoming) == expected, sourceLocation: source)
}

/// The live text stays, and the replacement is reported: all of it, or else some part.
func checkConflict(
  _ base: String, live: String, incoming: String, isWhole: Bool = true, at source: SourceLocation = #_sourceLocation
) {
  guard !isWhole else {
    return check(base, live: live, incoming: incoming, live, "\(live)|\(base)|\(incoming)", at: source)
  }
  let result = merged(base, live: live, incoming: incoming)
  #expect(result[0] == live && result.count > 1, "\(result)", sourceLocation: source)
}
