import Testing

/// Changes near the end of a line, where a diff has the most choice.
@Suite struct MergeLineEndsTests {
  private let base = "a = 1\nstart(server)\nb = 2\n"
  private let incoming = "a = 1\nstart(server, port)\nlog(server)\nb = 2\n"

  @Test func aLineThatBothSidesAddComesOnce() {
    let added = "a = 1\nstart(server)\nlog(server)\nb = 2\n"
    check(base, live: added, incoming: incoming, incoming)
    check(base, live: incoming, incoming: added, incoming)
  }

  @Test(arguments: [
    ("open(db)\nend\n", "open(db)\nlog(handle)\nend\n", "open(db)\nlog(handle, b)  # why\nend\n"),
    ("open(db)\nend\n", "open(db)\nlog(db, b)\nend\n", "open(db)\nlog(db, a, b)\nend\n"),
    ("open(db)\nshut(handle)\nend\n", "open(db)\nlog(handle)\nshut(handle)\nend\n", "open(db)\nlog(handle)\nend\n"),
  ])
  func oneAdditionInTwoFormsIsNotDoubled(base: String, one: String, other: String) {
    for (live, incoming) in [(one, other), (other, one)] {
      let result = merged(base, live: live, incoming: incoming)
      #expect(result[0].ranges(of: "log(").count == 1 && (result.count > 1 || result[0] == other), "\(result)")
    }
  }

  @Test(arguments: ["end\n", "else\n  stop()\n"]) func aTypedLineDoesNotPassTheWordThatEndsItsBlock(rest: String) {
    let result = merged(
      "x = f(a)\nz = f(a)\n" + rest, live: "x = f(a, b)\ny = f(a)\nz = f(a)\n" + rest, incoming: "x = f(a)\n" + rest)
    #expect(result[0].hasPrefix("x = f(a, b)\ny = f(a)\n") && result[0].hasSuffix(rest), "\(result)")
  }

  @Test func aCommentStaysOnItsLine() {
    check(
      base, live: "a = 1\nstart(server)  # why\nb = 2\n", incoming: incoming,
      "a = 1\nstart(server, port)  # why\nlog(server)\nb = 2\n")
  }

  @Test func aTypedItemIsNotPartedFromItsComma() {
    let job = { (send: String, rest: String) in
      "def job1(ctx):\n    for item in ctx:\n        count1(ctx, step1)\n\(send)\n\ndef job2(ctx):\n\(rest)\n    send2(ctx, host2)\n"
    }
    let loop =
      "    load2(ctx, path2, mode2)\n    for item in ctx:\n        scan2(ctx, \"key2, value2\")\n        count2(ctx, step2"
    let result = merged(
      job("    send1(ctx, host1)", loop + ")"),
      live: job("        ann_4x(ctx)\n        send1(ctx, bob_3x, host1)", loop + ", bob_2x)"),
      incoming: job(
        "        bob_1x(ctx)",
        "    fetch2(ctx, tool_7x, tool_0x, url2)\n    tool_5x(ctx)\n    for item in ctx:\n        count2(ctx, step2)"))
    #expect(result[0].contains("send1(ctx, bob_3x, host1)") && result.count > 1, "\(result)")
  }
}
