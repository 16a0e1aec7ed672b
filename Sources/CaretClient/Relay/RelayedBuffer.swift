import CaretRPC
import CaretText

/// What the relay keeps of one of the editor's buffers: the file's text that the buffer stands on.
///
/// A base counts only once the editor has applied the change that brought it. A buffer that was merged from a base which
/// it never had would seem to have taken that change back.
struct RelayedBuffer {
  /// Of the bases that the editor has yet to reach, older ones are dropped.
  private static let mostAhead = 64

  private(set) var base: Rope?
  /// Whether the present daemon has it open, or has been asked to.
  var isLive = false
  /// When it was first opened in the present daemon, in milliseconds since 1970.
  var since: Int?
  /// When it was open in a daemon that has gone, until another has it.
  var outlived: ClosedRange<Int>?
  private var opening = 0
  /// What the daemon's next base is a change of.
  private var latest: Rope?
  private var ahead: [(applied: Int, text: Rope)] = []

  /// The same buffer under another name.
  var renamed: RelayedBuffer {
    var result = RelayedBuffer()
    (result.base, result.ahead) = (base, ahead)
    return result
  }

  mutating func open(text: Rope, version: Int, isModified: Bool) {
    (opening, latest, ahead) = (version, text, [])
    if !isModified { base = text }
  }

  mutating func note(applied: Int) {
    base = ahead.last { $0.applied <= applied }?.text ?? base
    ahead.removeAll { $0.applied <= applied }
  }

  /// Takes a `caret/didChangeBase`, which no editor sees. Its `change` replaces the bytes from `start` to `end` of the last
  /// base, or of the text of the `opening`, and gives a text of `length`. That holds once the editor has `applied` so many
  /// changes. Earlier bases that need more changes than `voidAfter` will never hold.
  mutating func changeBase(_ params: Field) throws {
    guard try params["opening"].integer(in: Int.min...Int.max) == opening, let old = exchange(&latest, with: nil) else {
      return
    }
    let (change, applied) = (params["change"], try params["applied"].integer())
    let start = try change["start"].integer(in: 0...old.count)
    let end = try change["end"].integer(in: start...old.count)
    guard old.scalarStart(at: start) == start && old.scalarStart(at: end) == end else { return }
    let new = old.applying(EditList([Edit(start..<end, text: try change["text"].text())]))
    guard try change["length"].integer() == new.count else { return }
    latest = new
    let last = try params["voidAfter"].given?.integer() ?? applied - 1
    ahead = ahead.filter { $0.applied <= last }.suffix(Self.mostAhead) + [(applied, new)]
  }
}
