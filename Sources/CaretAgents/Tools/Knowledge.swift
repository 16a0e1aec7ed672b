import CaretRebase

/// A file as one agent knows it, which is the base of its next change.
///
/// It takes in only lines that the agent was shown. If it took more, a text that the agent writes from memory would
/// seem to take the user's typing back on purpose.
struct Knowledge {
  var text: Rope
  /// False if the agent has only edited it.
  var isRead = false
  var wasOnDisk = true
  var seen = SeenLines()
  /// The pages that were read one after another, and of which text.
  private var run: (lines: Range<Int>, text: Rope)?

  init(text: Rope, isRead: Bool = false, wasOnDisk: Bool = true) {
    self.text = text
    self.isRead = isRead
    self.wasOnDisk = wasOnDisk
  }

  /// Lines count from 0.
  mutating func read(_ page: Range<Int>, of live: Rope) {
    var lines = page
    if let run, run.lines.upperBound == page.lowerBound, run.text == live {
      lines = run.lines.lowerBound..<page.upperBound
    }
    run = (lines, live)
    if text != live {
      if !isRead || lines == 0..<live.shownLineCount { text = live } else { learn([lines], of: live) }
    }
    isRead = true
  }

  /// Takes in those changes of `live` that lie in some ascending ranges of its lines.
  mutating func learn(_ shown: [Range<Int>], of live: Rope) {
    var edits = EditList()
    var shift = 0
    for block in LineDiff(TextChange(from: text, to: live.bytes[...])).blocks {
      let first = text.line(at: block.range.lowerBound) + shift
      shift += block.added.count - block.removed.count
      let isShown = (first..<first + max(block.added.count, 1)).map { line in
        let index = shown.partitionPoint { $0.upperBound > line }
        return index < shown.count && shown[index].contains(line)
      }
      if !isShown.contains(false) {
        edits.append(block.range, text: ArraySlice(block.added.joined()))
      } else if block.removed.count == block.added.count || block.removed.isEmpty {
        let lines = block.added.indices.map { isShown[$0] ? block.added[$0] : block.removed.dropFirst($0).first ?? [] }
        edits.append(block.range, text: ArraySlice(lines.joined()))
      }
    }
    if !edits.isEmpty { text = text.applying(edits) }
  }
}
