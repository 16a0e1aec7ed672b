import CaretProjects
import CaretStorage
import CaretSystem
import Testing

/// What a project records, and for whom.
@Suite struct RecordingTests {
  @Test func nothingIsStoredOfWhatGitHasUnchangedOrIgnoresOrIsSecret() throws {
    let yard = try Yard(
      """
      echo committed > a; echo 'out/' > .gitignore; commit; mkdir out; echo ignored > out/x; echo hidden > .env; echo draft > d
      (umask 077; echo private > p)
      """)
    #expect(try ["committed", "ignored", "hidden", "private", "draft"].filter(yard.stores) == ["draft"])
    let turn = try yard.turn("echo new > a; echo ignored2 > out/y; echo hidden2 >> .env; head -c 17M /dev/zero > big")
    #expect(try yard.turns() == ["agent: modified .env (secret), modified a, added big (tooLarge)"])
    #expect(try yard.undo(turn).obstacles == [.unrecorded(.secret), .unrecorded(.tooLarge)])
    #expect(try yard.shell("cat a .env; ls big") == "committed\nhidden\nhidden2\nbig\n" && !yard.stores("hidden"))
  }

  @Test func aStashAndItsPopTakeNoBlame() throws {
    let yard = try Yard("echo one > a; commit")
    let first = try yard.turn("echo two >> a")
    _ = try yard.turn(["git -c user.name=t -c user.email=t stash", "git stash pop"])
    #expect(try yard.recorder.blame(yard.path("a"), text: nil).map { $0?.turn?.id } == [nil, first])
  }

  @Test func whatWasNotRecordedIsStillRenamedBack() throws {
    let yard = try Yard("mkdir app; echo tracked > app/test.pem; commit; echo hidden > app/.env")
    let before = try yard.picture()
    #expect(try yard.undo(yard.turn("mv app web")).obstacles == [] && yard.picture() == before)
  }

  @Test(arguments: [
    "git config core.autocrlf true; printf 'A\\r\\n' > f", "echo '* text=auto' > .gitattributes; printf 'A\\r\\n' > f",
    "git config filter.x.clean 'touch ../ran; tr A B'; echo 'f filter=x' > .gitattributes; echo A > f",
  ])
  func aFileThatDiffersFromItsBlobComesBackAsItWas(setUp: String) throws {
    let yard = try Yard(
      "\(setUp); commit; sleep 0.02; git status; git config core.fsmonitor 'touch ../ran; false'; rm -f ../ran")
    let before = try yard.picture()
    #expect(try yard.undo(yard.turn("echo B > f; echo new > g")).obstacles == [] && yard.picture() == before)
    #expect(try yard.shell("ls ..") == "root\nstate\n")
  }

  @Test func aNestedRepositoryAnswersForItsOwnFiles() throws {
    let yard = try Yard("mkdir in; (cd in; git init -q; echo inner > f; echo o > .gitignore; commit)")
    #expect(try !yard.stores("inner"))
    let turn = try yard.turn("echo changed > in/f; echo x > in/o")
    #expect(
      try yard.turns() == ["agent: modified in/f"] && yard.undo(turn).obstacles == []
        && yard.shell("cat in/f") == "inner\n")
  }

  @Test func newRulesForIgnoringHideNothingFromTheirOwnTurn() throws {
    let yard = try Yard("echo '*.log' > .gitignore; echo old > x.log; echo old > y.log; echo notes > n; sleep 0.02")
    let turn = try yard.turn("echo n > .gitignore; echo more >> y.log", "echo more >> x.log; echo other > n")
    try yard.recorder.look()
    try yard.shell("echo hidden >> n")
    #expect(
      try yard.turns() == ["agent: modified .gitignore, modified n, modified x.log, modified y.log (ignored)"]
        && !yard.stores("hidden"))
    try yard.shell("echo other > n")
    #expect(
      try yard.undo(turn).obstacles == [.unrecorded(.ignored)]
        && yard.shell("cat n x.log y.log") == "notes\nold\nold\nmore\n")
  }

  @Test(arguments: ["mv .env env.off", "mv id_rsa key", "mv x.log x.txt", "mv out lib", "mv pkg lib; ln -s lib pkg"])
  func aRenameIsUndoneByARenameAndTellsNoSecret(script: String) throws {
    let yard = try Yard(
      "printf '.env\\n*.log\\nout\\n' > .gitignore; echo hidden | tee .env > id_rsa; seq 3 > x.log; mkdir -p out/a pkg/a; seq 4 | tee out/a/b > pkg/a/b"
    )
    let earlier = try yard.picture()
    let turn = try yard.turn(script)
    let (later, undone) = try (yard.picture(), yard.undo(turn))
    #expect(try undone.obstacles == [] && yard.picture() == earlier)
    #expect(try yard.undo(#require(undone.turn)).obstacles == [] && yard.picture() == later && !yard.stores("hidden"))
  }

  @Test(arguments: ["mv f .env", "chmod 600 f"]) func aFileThatTurnsSecretLosesItsHistory(script: String) throws {
    let yard = try Yard("")
    try yard.turn("echo hidden > f", script)
    #expect(try !yard.stores("hidden"))
  }

  @Test func linesThatWereAppendedBeforeACommandAreNotItsOwn() throws {
    let yard = try Yard("seq 9 > f; commit")
    for line in 0..<7 {
      try yard.shell("echo mine\(line) >> f")
      try yard.recorder.look()
    }
    try yard.shell("echo mine >> f")
    #expect(try yard.undo(yard.turn("echo agent >> f", "sed -i s/^2/two/ f")).obstacles == [])
    #expect(try yard.shell("grep -c mine f; grep -cE 'agent|two' f") == "8\n0\n")
  }

  @Test func aCommandThatOutlivesItsDaemonIsAnUncertainWriter() throws {
    let yard = try Yard("echo 1 > f")
    _ = try yard.begin()
    yard.restart()
    try yard.shell("echo 2 > f")
    #expect(try yard.turns() == ["disk: modified f?", "agent: modified f?"])
  }

  @Test func anIgnoredFileIsRecordedIfAToolNamesIt() throws {
    let yard = try Yard("echo out > .gitignore; mkdir out; echo old > out/x")
    let writer = try yard.begin(files: ["out/x", "out/y"])
    try yard.shell("echo new > out/x; echo new > out/y; echo other > z")
    let turn = try #require(try yard.recorder.endTurn(of: writer.session))
    #expect(try Set(yard.turns()) == ["agent: modified out/x, added out/y", "disk: added z"])
    #expect(try yard.undo(turn).obstacles == [] && yard.shell("cat out/*") == "old\n")
  }

  @Test func editorsOwnFilesAreInNoTurn() throws {
    let yard = try Yard("echo 1 > f; echo 1 > .f.swp")
    try yard.turn("for name in f .f.swp .f.swo .#f '#f#' f.swp; do echo 2 > $name; done")
    #expect(try yard.turns() == ["agent: modified f, added f.swp"])
  }

  @Test func gitIsItsOwnWriterExceptInsideACommand() throws {
    let yard = try Yard("echo 1 > f; commit; echo 2 > f; commit")
    try yard.shell("git checkout -q HEAD^; echo x > g")
    try yard.turn("git checkout -q main")
    #expect(try yard.turns().sorted() == ["agent: modified f", "disk: added g", "git: modified f"])
  }

  @Test func overlappingCommandsHaveAnUncertainWriter() throws {
    let yard = try Yard("echo 1 > f; echo 1 > g; echo 1 > h")
    let first = try yard.begin("first")
    try yard.shell("echo 2 > f")
    let (second, third) = try (yard.begin("second"), yard.begin("third", files: ["h"]))
    try yard.shell("echo 2 > g; echo 2 > h")
    let ids = try [first, second, third].map { try #require(try yard.recorder.endTurn(of: $0.session)) }
    #expect(try yard.turns() == ["third: modified h", "second: modified g?", "first: modified f, modified g?"])
    #expect(try yard.undo(ids[0]).obstacles == [.uncertain] && yard.shell("cat f g") == "1\n2\n")
    #expect(try yard.undo(ids[0], sure: ["g"]).obstacles == [] && yard.shell("cat f g") == "1\n1\n")
  }

  /// The project may see the file before the daemon knows that an editor wrote it, and even after the next writer.
  @Test(arguments: 0..<3)
  func anEditorsSaveIsCutOutOfTheCommandAroundIt(lateness: Int) throws {
    let yard = try Yard("seq 9 > f")
    let writer = try yard.begin()
    let before = try Array(yard.shell("sed -i s/1/one/ f; cat f").utf8)
    let after = try Array(yard.shell("sed -i s/5/mine/ f; cat f").utf8)
    if lateness == 2 { try yard.shell("sed -i s/9/nine/ f") }
    if lateness == 1 { try yard.recorder.look() }
    try yard.recorder.noteSave(of: yard.path("f"), from: before, to: after)
    try yard.shell("sed -i s/9/nine/ f")
    let turn = try #require(try yard.recorder.endTurn(of: writer.session))
    let sources = try yard.recorder.blame(yard.path("f"), text: nil).map { $0?.source ?? "-" }
    #expect(sources.joined(separator: " ") == "agent - - - editor - - - agent")
    #expect(try !String(decoding: yard.patch(of: turn).bytes, as: UTF8.self).contains("mine"))
    #expect(try yard.undo(turn).obstacles == [] && yard.shell("echo $(cat f)") == "1 2 3 4 mine 6 7 8 9\n")
  }

  @Test func aLogKeepsFewStepsAndIsNoCommands() throws {
    let yard = try Yard("echo start > log")
    for _ in 0..<20 {
      try yard.shell("echo line >> log")
      #expect(try yard.turn([]) == nil)
    }
    try yard.turn("echo line >> log; echo x > f")
    #expect(try yard.turns() == ["agent: added f"] + Array(repeating: "disk: modified log", count: 5))
  }

  @Test func whatHappensWithNoDaemonIsFoundAfterwards() throws {
    let yard = try Yard("echo 1 > f; echo 1 > g; commit; echo draft > d")
    let before = try yard.picture()
    yard.restart()
    try yard.shell("echo 2 > f; rm d; mv g h")
    #expect(try yard.turns() == ["disk: deleted d, modified f, renamed h"])
    #expect(try yard.undo(1).obstacles == [] && yard.picture() == before)
  }

  @Test func moreEventsThanTheQueueHoldsAreNotLost() throws {
    let yard = try Yard("echo 1 > f; touch x y")
    try yard.turn("for n in {1..9000}; do : > x; : > y; done; echo 2 > f")
    #expect(try yard.turns() == ["agent: modified f"])
  }

  @Test func theJournalStaysWithinItsBoundAndForgets() throws {
    let yard = try Yard("echo 'first words' > f", mostBytes: 1 << 20)
    try yard.turn("echo 'second words' > f")
    try yard.turn("mv f g")
    try yard.journal.read { _ = try $0.forget(yard.path("g")) }
    #expect(try yard.turns() == [] && !yard.stores("words"))
    for _ in 0..<30 { try yard.turn("head -c 100000 /dev/urandom > r") }
    yard.journal.close()
    #expect(try #require(Disk.Stamp(yard.folder.appending("state/journal.db"))).size <= 1 << 20)
    let newest = try #require(yard.recorder.turns(limit: 1).first).turn.id
    #expect(try yard.undo(newest).obstacles == [] && (2..<30).contains(yard.turns().count))
  }
}
