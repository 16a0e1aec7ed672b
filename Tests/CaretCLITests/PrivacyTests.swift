import CaretRPC
import Foundation
import Testing

/// Every secret here is made up.
@Suite struct PrivacyTests {
  private let project: Project

  init() throws { project = try Project() }

  private func sh(_ script: String) throws -> String {
    let outcome = try project.sandbox.shell(script)
    try #require(outcome.status == 0, "\(outcome.errors)")
    return outcome.output
  }

  private func log() throws -> String {
    try Peer(of: project.daemon).request("caret/flushJournal", [:])
    return try project.sandbox.caretd("log").output
  }

  @Test(arguments: [
    (".env~", "", "its name looks secret"), ("prod.tfvars.json", "", "its name looks secret"),
    ("notes", "chmod 600 notes", "only its owner can read it"),
  ])
  func aSecretFileIsNotRecordedAndStatusSaysWhy(name: String, setUp: String, reason: String) throws {
    _ = try sh("echo KEY=1 >\(name); \(setUp)")
    let person = try project.person(name)
    try person.type("23", after: "=1")
    #expect(try !log().contains(name))
    #expect(try project.sandbox.caretd("status").output.contains("Not recorded, since \(reason)"))
    #expect(try project.agent().read(name).hasSuffix("\n1\tKEY=1"))
  }

  @Test func aModeThatIsNarrowedLaterEndsTheRecording() throws {
    let person = try project.person()
    _ = try sh("chmod 600 a.py")
    try person.type("hush", after: "hello")
    #expect(try !log().contains("typing"))
  }

  @Test func aHookTellsNothingThroughASecretLink() throws {
    _ = try sh("ln -s a.py .env")
    let person = try project.person()
    try person.type("hush", after: "hello")
    let told = try ["a.py", ".env"].map { name in
      let event = #"{"hook_event_name":"UserPromptSubmit","cwd":"\#(project.sandbox.folder)","prompt":"@\#(name)"}"#
      return try project.sandbox.caretd("hook", input: event).output.contains("hush")
    }
    #expect(told == [true, false])
  }

  @Test func aNarrowModeIsNoSecretIfGitTracksTheFile() throws {
    _ = try sh("git init -q && git add a.py && chmod 600 a.py")
    let person = try project.person()
    #expect(try log().contains("a.py") && person.text == Project.code)
  }

  @Test func anAgentNeitherSeesNorWritesADecryptedBufferAndTheFileStaysOut() throws {
    _ = try sh("printf 'cipher\\ntail\\n' >vault")
    let person = try Person(
      of: project.daemon, at: "\(project.sandbox.folder)/vault", ["text": "plain\n", "journal": false])
    let agent = try project.agent()
    #expect(try !agent.read("vault").contains("plain"))
    #expect(try agent.edit("plain", "leak", in: "vault").hasPrefix("error: old is not in"))
    try person.quit()
    try agent.edit("tail", "end", in: "vault")
    #expect(try project.disk("vault") == "cipher\nend\n" && !log().contains("vault"))
    let plain = try project.person("vault")
    #expect(try log().contains("vault") && plain.text == "cipher\nend\n")
  }

  @Test func aLinksNameKeepsAnAgentsEditOut() throws {
    _ = try sh("echo KEY=1 >dev; ln -s dev .env")
    try project.agent().edit("KEY", "PIN", in: ".env")
    #expect(try project.disk("dev") == "PIN=1\n" && !log().contains("dev"))
  }

  @Test func aRenameToASecretNameErasesTheHistory() throws {
    let person = try project.person()
    #expect(try log().contains("a.py"))
    _ = try sh("mv a.py .env")
    try person.peer.wait(for: "caret/didRenameFile")
    #expect(try log() == "")
  }

  @Test func aDeletedFileIsSavedWithItsLastMode() throws {
    let person = try project.person()
    _ = try sh("chmod 640 a.py; rm a.py")
    try person.call("save")
    #expect(try sh("stat -c %a a.py") == "640\n")
  }

  @Test(arguments: [false, true]) func aFileAndItsFoldersComeBackWithTheirModes(byAgent: Bool) throws {
    _ = try sh("mkdir -p own/sub; echo x >own/sub/f; chmod 700 own; chmod 750 own/sub; chmod 640 own/sub/f")
    let agent = try project.agent()
    try agent.read("own/sub/f")
    try project.person("own/sub/f").quit()
    let id = try #require(log().split(separator: " ").first)
    _ = try sh("rm -r own")
    if byAgent {
      for _ in 0..<2 { try agent.write("x\n", to: "own/sub/f") }
    } else {
      _ = try sh("caretd restore own/sub/f \(id)")
    }
    #expect(try sh("stat -c %a own own/sub own/sub/f; cat own/sub/f") == "700\n750\n640\nx\n")
  }

  @Test func theJournalsOwnFileIsRefusedUnderAnyName() throws {
    let person = try project.person()
    _ = try log()
    _ = try sh("ln \"$(find \"${XDG_STATE_HOME:-$HOME}\" -name journal.db)\" other")
    try person.peer.send("caret/open", ["uri": .string("file://\(project.sandbox.folder)/other"), "text": ""])
    #expect(try person.peer.answer().description.contains("the journal's own file"))
  }
}
