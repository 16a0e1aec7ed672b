import Foundation
import FuzzLaws
import TestSupport
import Testing

@Suite struct AgentFuzzTests {
  @Test(arguments: [FuzzTarget.mcp, .hook]) func lawsHoldOnDamagedSeeds(target: FuzzTarget) throws {
    let file = URL(filePath: #filePath).appending(path: "../../Fuzz/\(target.rawValue).jsonl").standardized
    let seeds = try String(contentsOf: file, encoding: .utf8).split(separator: "\n").map { Array($0.utf8) }
    var random = SeededRandom(seed: 1)
    for _ in 0..<2000 {
      var input = random.pick(seeds)
      let place = random.below(input.count)
      input.replaceSubrange(place...place, with: random.pick(["", "0", "-", "\"", "\n", "é", "\\u0000"]).utf8)
      try target.check(input)
    }
  }
}
