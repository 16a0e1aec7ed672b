/// Ranks names by how easily a mistyped one could have been meant for them.
enum NearestNames {
  /// Only this many bytes of the mistyped name are compared.
  private static let longestCompared = 64

  static func sorted(_ names: [String], byDistanceFrom typed: String) -> [String] {
    let typed = Array(typed.utf8.prefix(longestCompared).map(lowercased))
    return names.map { (distance(typed, $0.utf8.map(lowercased)), $0) }.sorted(by: <).map(\.1)
  }

  private static func lowercased(_ byte: UInt8) -> UInt8 { byte &- UInt8(ascii: "A") < 26 ? byte | 0x20 : byte }

  /// How many letters must be added, dropped, changed or swapped with a neighbour.
  private static func distance(_ first: [UInt8], _ second: [UInt8]) -> Int {
    var older: [Int] = []
    var previous = Array(0...second.count)
    for (i, letter) in first.enumerated() {
      var row = [i + 1]
      for (j, other) in second.enumerated() {
        var cost = min(previous[j] + (letter == other ? 0 : 1), previous[j + 1] + 1, row[j] + 1)
        if i > 0 && j > 0 && letter == second[j - 1] && first[i - 1] == other { cost = min(cost, older[j - 1] + 1) }
        row.append(cost)
      }
      older = previous
      previous = row
    }
    return previous[second.count]
  }
}
