package enum Table {
  /// One line a row, with each column as wide as its widest cell. The rows are equally long.
  package static func lines(_ rows: [[String]]) -> [String] {
    let widths = (rows.first ?? []).indices.dropLast().map { column in rows.map { $0[column].count }.max() ?? 0 }
    return rows.map { row in
      zip(row, widths).map { $0 + String(repeating: " ", count: $1 + 2 - $0.count) }.joined() + (row.last ?? "")
    }
  }
}

/// "1 edit", "2 edits".
package func counted(_ count: Int, _ noun: String) -> String { "\(count) \(noun)\(count == 1 ? "" : "s")" }
