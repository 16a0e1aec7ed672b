import CaretRebase
import Foundation
import TestSupport
import Testing

@Suite struct GitMergeTests {
  @Test(arguments: 1...2) func whereGitIsCleanTheTextIsTheSame(seed: Int) throws {
    let folder = FileManager.default.temporaryDirectory.appending(path: UUID().uuidString)
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: false)
    defer { try? FileManager.default.removeItem(at: folder) }
    var random = SeededRandom(seed: seed)
    var clean = 0
    for _ in 0..<40 {
      let edits = LineEdits(isRestyled: false) { random.below($0) }
      guard let expected = try gitMerge(edits, in: folder) else { continue }
      clean += 1
      #expect(merged(edits.base, live: edits.live, incoming: edits.incoming) == [expected])
    }
    #expect(clean >= 10)
  }

  /// Nil if git finds a conflict.
  private func gitMerge(_ edits: LineEdits, in folder: URL) throws -> String? {
    for (name, text) in [("live", edits.live), ("base", edits.base), ("incoming", edits.incoming)] {
      try Data(text.utf8).write(to: folder.appending(path: name))
    }
    // Foundation's `Process` leaks, which fails the address sanitizer.
    let words = ["git", "-C", folder.path, "merge-file", "--quiet", "live", "base", "incoming"].map {
      $0.withCString(strdup)
    }
    defer { for word in words { free(word) } }
    var git: pid_t = 0
    var status: Int32 = 0
    try #require(posix_spawnp(&git, "git", nil, nil, words + [nil], nil) == 0)
    while waitpid(git, &status, 0) < 0 && errno == EINTR {}
    return status == 0 ? try String(contentsOf: folder.appending(path: "live"), encoding: .utf8) : nil
  }
}
