import CaretLanguage
import CaretRPC
import CaretSystem
import CaretText
import CaretWorkspace

/// Keeps one document's misspellings up to date off the loop, and tells its clients.
final class DocumentSpelling {
  /// Milliseconds from a change to its check. Further changes in that time share it.
  static let delay = 120

  /// What one client was last told.
  private struct Publication {
    weak var buffer: Buffer?
    var client: ClientID
    var uri: String
    var ranges: [Range<Int>]
    var revision: Int
    var version: Int
  }

  var state: SpellState
  private(set) var speller: Speller
  private let document: Document
  private unowned let server: Server
  private weak var typist: Buffer?
  private var publications: [Publication] = []
  private var timer: Scheduler.Timer?
  private var isChecking = false
  private var isStopped = false

  init(_ document: Document, speller: Speller, server: Server) {
    self.document = document
    self.speller = speller
    self.server = server
    state = SpellState(document.text)
  }

  func use(_ speller: Speller) {
    guard speller.dictionary != self.speller.dictionary else { return }
    self.speller = speller
    state.restart()
  }

  func follow(_ change: TextChange, of commit: Commit) {
    let isTyped = commit.cause == .typing || commit.cause == .command
    if isTyped { typist = document.buffers.first { $0.serial == commit.author?.buffer } }
    state.follow(change, isTyped: isTyped)
    refreshSoon()
  }

  func refreshSoon(after delay: Int = delay) {
    guard timer == nil && !isChecking && !isStopped else { return }
    timer = server.scheduler.after(milliseconds: delay) { [weak self] in self?.refresh() }
  }

  /// Takes back every diagnostic.
  func stop() {
    isStopped = true
    timer?.cancel()
    publications.forEach(withdraw)
  }

  /// Without those that an input method is composing.
  var misspellings: [Range<Int>] {
    let compositions = document.buffers.flatMap(\.views).map(\.editor.markedRanges).filter { !$0.isEmpty }
    return state.misspellings.filter { word in
      !compositions.contains { marked in
        let index = marked.partitionPoint { $0.upperBound > word.lowerBound }
        return index < marked.count && marked[index].overlaps(word)
      }
    }
  }

  private func refresh() {
    timer = nil
    guard let check = state.beginCheck() else { return publish() }
    isChecking = true
    server.scheduler.background { [speller] in
      check.run(with: speller)
    } then: { [weak self] found in
      guard let self, !isStopped else { return }
      isChecking = false
      state.finish(with: found)
      publish()
      if state.needsCheck { refreshSoon(after: check.text.isIdentical(to: state.text) ? 0 : Self.delay) }
    }
  }

  private func publish() {
    // A client with no views never says where its caret is.
    if typist?.views.isEmpty != true {
      state.caretsMoved(to: typist?.views.flatMap { $0.selections.all.map(\.active) } ?? [])
    }
    let ranges = misspellings
    let earlier = publications
    earlier.filter { old in !document.buffers.contains { $0 === old.buffer } }.forEach(withdraw)
    publications = document.buffers.compactMap { buffer in
      let old = earlier.first { $0.buffer === buffer }
      guard buffer.seesPresentText else { return old }
      let new = Publication(
        buffer: buffer, client: buffer.client.id, uri: buffer.uri, ranges: ranges, revision: document.revision,
        version: buffer.version)
      if old?.ranges != ranges || (!ranges.isEmpty && (old?.revision != new.revision || old?.version != new.version)) {
        server.publishDiagnostics(to: buffer)
      }
      return new
    }
  }

  private func withdraw(_ publication: Publication) {
    guard !publication.ranges.isEmpty else { return }
    let open = document.buffers.first { $0 === publication.buffer && $0.seesPresentText }
    server.connections[publication.client]?.notify(
      .publishDiagnostics, ["uri": .string(publication.uri), "diagnostics": .array(open?.hunkDiagnostics ?? [])])
  }

  func diagnostic(_ range: Range<Int>, for buffer: Buffer) -> JSON {
    let information: JSON = 3
    return [
      "range": .range(range, in: document.text, buffer.encoding), "severity": information, "source": "caretd",
      "code": "spelling", "message": "“\(document.text.string(in: range))” is not in the dictionary",
    ]
  }
}
