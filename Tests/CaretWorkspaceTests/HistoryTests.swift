import CaretText
import Testing

@testable import CaretWorkspace

@Suite struct HistoryTests {
  private struct Recorder {
    var history = History()
    var text = Rope("ab")

    mutating func insert(_ string: String) {
      let change = TextChange(EditList([Edit(0..<0, string)]), in: text)
      let revision = (history.commits.last?.revision ?? 0) + 1
      history.record(Commit(change, revision: revision, author: nil, cause: .typing, time: 0))
      text = change.after
    }
  }

  private let large = String(repeating: "x", count: History.byteLimit / 8 * 10)

  @Test func oneLargeChangeForgetsNothing() throws {
    var recorder = Recorder()
    for string in ["1", large, "2", "3"] { recorder.insert(string) }
    let (history, text) = (recorder.history, recorder.text)
    #expect((0...4).map { history.text($0, before: text)?.count } == [5, 4, 3].map { $0 + large.utf8.count } + [3, 2])
    #expect(history.text(4, before: text)?.string == "ab" && history.text(5, before: text) == nil)
    #expect(history.age(of: ArraySlice("1ab".utf8), within: 4, before: text) == 3)
    #expect(history.age(of: ArraySlice("1ab".utf8), within: 2, before: text) == nil)
    #expect(history.commits[1].inverse == EditList([Edit(0..<large.utf8.count, "")]))
  }

  @Test func aSecondLargeChangePushesOutTheFirst() {
    var recorder = Recorder()
    for string in ["1", large, "2", large, "3"] { recorder.insert(string) }
    #expect(recorder.history.commits.map(\.revision) == [3, 4, 5])
  }

  @Test func theNewestCommitsStay() {
    var recorder = Recorder()
    let total = History.commitLimit / 8 * 9 + 1
    for _ in 0..<total { recorder.insert("x") }
    #expect(recorder.history.commits.map(\.revision) == Array(total - History.commitLimit + 1...total))
  }
}
