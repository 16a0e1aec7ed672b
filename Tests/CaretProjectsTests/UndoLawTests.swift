import CaretProjects
import CaretSystem
import Foundation
import TestSupport
import Testing

/// After any mix of file operations in a turn, undoing it gives the earlier tree, and undoing that gives the later one.
@Suite struct UndoLawTests {
  /// Few names, so that files, folders and links keep taking each other's places.
  private static let names = ["a", "b", "c", "a/a", "a/b", "b/a", "c/a/b", "'é x'", "$'\\xff\\n'", "./:d"]

  private static func script(_ count: Int, _ random: inout SeededRandom) -> String {
    (0..<count).map { _ in
      let (a, b) = (names.randomElement(using: &random) ?? "", names.randomElement(using: &random) ?? "")
      let n = Int.random(in: 1..<30, using: &random)
      // Nothing goes through a link, which could lead out of the project.
      let real = [a, b].map { "isReal \($0)" }.joined(separator: " && ")
      let operations = [
        "mkdir -p $(dirname \(a)) && [ ! -L \(a) ] && seq \(n) 40 > \(a)", "[ ! -L \(a) ] && seq \(n) > \(a)",
        "[ ! -L \(a) ] && echo \(n) >> \(a)",
        "[ ! -L \(a) ] && sed -i s/\(n)/x/ \(a)", "rm -rf \(a)", "mv -T \(a) \(b)", "mv -T \(a) \(b)",
        "cp -aT --remove-destination \(a) \(b)",
        "mkdir \(a)", "ln -sT ../nowhere\(n % 2) \(a)", "ln -sT . \(a)",
        "[ ! -L \(a) ] && chmod \(["755", "744", "705"][n % 3]) \(a)",
        "[ ! -L \(a) ] && printf 'caf\\xe9 \(n)\\r\\n' > \(a)", "[ ! -L \(a) ] && printf '\\0\\1\(n)' > \(a)",
        "[ ! -L \(a) ] && : > \(a)",
        "mv -T \(a) .t && rm -rf \(a) && mkdir \(a) && mv -T .t \(a)/a", "commit", "git checkout -q .",
      ]
      return "\(real) && { \(operations.randomElement(using: &random) ?? ""); }"
    }.joined(separator: "\n")
  }

  @Test(arguments: 0..<40)
  func undoGivesTheEarlierTreeAndItsUndoTheLater(seed: Int) throws {
    var random = SeededRandom(seed: seed)
    let isGit = seed % 4 != 0
    let yard = try Yard(
      "mkdir a; seq 50 > a/a; seq 9 60 > b\n" + Self.script(8, &random) + "\ncommit\n" + Self.script(2, &random),
      isGit: isGit)
    let earlier = try yard.picture()
    try yard.shell("cp -a . ../copy; rm -rf ../copy/.git")
    let scripts = (0..<1 + seed % 3).map { _ in Self.script(6, &random) }
    let turn = try yard.turn(scripts)
    let later = try yard.picture()
    guard let turn, earlier != later else { return #expect(earlier == later) }

    try Data(yard.patch(of: turn).bytes).write(to: URL(filePath: "\(yard.folder)/patch"))
    let complaint = try yard.shell("cd ../copy; git apply --allow-empty ../patch 2>&1 | grep ^error")
    // Git cannot put a file and a folder or a link in each other's place in one patch.
    let swapsKinds = try yard.files(of: turn).contains {
      Set($0.steps.flatMap { [$0.before?.kind, $0.after?.kind] }.compactMap(\.self)).count > 1
    }
    #expect(
      try (swapsKinds && complaint != "")
        || yard.picture(of: "../copy", asGitSees: true) == yard.picture(asGitSees: true), "\(complaint)")

    if seed % 5 == 0 { yard.restart() }
    let undone = try yard.undo(turn)
    #expect(undone.obstacles == [])
    #expect(try yard.picture() == earlier)
    #expect(try yard.undo(#require(undone.turn)).obstacles == [])
    #expect(try yard.picture() == later)
    #expect(try !yard.turns().contains { $0.hasPrefix("disk") })
  }
}
