import CaretRebase
import CaretWorkspace

/// One person types lines and saves, while git and other programs write the file, each from any text that it had before.
/// Every line has a name of its own, so what became of it can be seen.
final class LedgerLaws {
  private static let mostSteps = 20

  private var now = 0
  private lazy var workspace = Workspace { [unowned self] in now }
  private lazy var document = workspace.create(at: Location("x:a"), text: Rope(files[0].joined()))
  private lazy var buffer = Buffer(of: document, uri: "x:a", client: Client(id: 1, name: "typist"))
  /// All that the file has held, oldest first.
  private var files = [(0..<8).map { "start\($0) = \($0)\n" }]
  private var unsaved: [String] = []
  private var story: [String] = []

  private var lines: [String] { Self.lines(of: document.text) }

  private static func lines(of text: Rope) -> [String] { text.string.split(separator: "\n").map { $0 + "\n" } }

  func play(_ choices: inout Choices) throws {
    _ = buffer.open(text: document.text, version: 0, holding: buffer.holding)
    document.fileHolds(document.text)
    try describing("\(story)") {
      for step in 0..<Self.mostSteps where !choices.isExhausted {
        now += choices.pick([1, 1, Ledger.typingPause + 1])
        switch choices.below(5) {
        case 0, 1: try type("typed\(step) = make(\(step))\n", at: choices.below(lines.count + 1))
        case 2: save()
        default: try write("tool\(step) = load(\(step))\n", &choices)
        }
        try require(unsaved.allSatisfy(lines.contains), "unsaved typing stays")
        try require(Set(lines).count == lines.count, "no line is doubled: \(lines)")
      }
    }
  }

  private func type(_ line: String, at number: Int) throws {
    story.append("type \(line) at \(number) at \(now) ms")
    let offset = lines[..<number].joined().utf8.count
    _ = try document.commit(
      EditList([Edit(offset..<offset, text: ArraySlice(line.utf8))]), by: buffer.author, label: "typing")
    unsaved.append(line)
  }

  private func save() {
    story.append("save at \(now) ms")
    document.fileHolds(written: document.snapshot)
    files.append(lines)
    unsaved = []
  }

  private func write(_ line: String, _ choices: inout Choices) throws {
    let (base, before) = (choices.pick(files), files[files.count - 1])
    var written = base
    written.insert(line, at: choices.below(base.count + 1))
    let kind = choices.below(3)
    let parent: FileChange.Parent = [.git, .guessed, .declared(Snapshot(text: Rope(base.joined())))][kind]
    story.append("write \(written), \(["by git", "with no base", "from \(base)"][kind]) at \(now) ms")
    let wasSaved = lines == before
    let typedAndSaved = before.filter { $0.hasPrefix("typed") && lines.contains($0) }
    if let change = document.fileChanged(
      to: ArraySlice(written.joined().utf8), parent: parent, by: kind == 0 ? .git : nil
    ).change {
      _ = try document.commit(change.prepared())
    }
    files.append(written)
    if document.owesFile {
      let owed = document.owedText
      _ = document.fileHolds(owed: owed)
      files.append(Self.lines(of: owed))
    }
    let known = document.text.string + document.review.hunks.map { String(utf8: $0.other(in: document.text)) }.joined()
    try require(known.contains(line), "a write is applied or reported")
    if kind == 0 {
      try require(!wasSaved || lines == written, "git's text replaces a saved one")
    } else {
      try require(typedAndSaved.allSatisfy(known.contains), "saved typing stays, or a hunk has it")
    }
  }
}
