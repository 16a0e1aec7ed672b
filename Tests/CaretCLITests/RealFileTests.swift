import CaretRPC
import Foundation
import Testing

/// A real daemon among git, mounts and other writers.
@Suite struct RealFileTests {
  private static let git = """
    set -e; export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
    git() { command git -c user.name=test -c user.email=test@example.invalid "$@"; }

    """
  private static let main = "def a():\n    return 1\n\ndef b():\n    y = 2\n    return y\n\nunused = 0\n"

  private let sandbox: Sandbox

  init() throws { sandbox = try Sandbox(["f": Self.main]) }

  private func run(_ script: String) throws {
    let outcome = try sandbox.shell(Self.git + script)
    try #require(outcome.status == 0, "\(outcome.errors)")
  }

  @Test(arguments: [
    ["git checkout other", "git checkout main"], ["git stash", "git stash pop"],
    ["git stash", "! git rebase other", "git rebase --abort", "git stash pop"],
  ])
  func gitsRoundTripsLeaveTheBufferAsItWas(steps: [String]) throws {
    try run(
      """
      git init -b main; git add f; git commit -m one
      git checkout -b other; sed -i '3,$d' f; git commit -am short
      git checkout main; sed -i 's/y = 2/y = 3/' f; git commit -am three
      """)
    if steps[0] == "git stash" { try run("sed -i 's/return y/return -y/' f") }
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try Peer(of: daemon)
    let file: JSON = ["uri": .string("file://\(sandbox.folder)/f")]
    let opened = try #require(peer.request("caret/open", file)["text"]?.stringValue)
    let typed = opened.replacing("y = 3", with: "y = 30").replacing("y\n\nunused = 0", with: "y + 1")
    try peer.request("caret/replace", file.adding(["text": .string(typed)]))
    for step in steps {
      try run(step)
      try peer.request("caret/refresh", file)
    }
    #expect(try peer.request("caret/text", file)["text"] == .string(typed))
  }

  @Test func noLineThatIsAppendedDuringSavesIsLost() throws {
    let daemon = try RunningDaemon(in: sandbox)
    let peer = try Peer(of: daemon)
    let file: JSON = ["uri": .string("file://\(sandbox.folder)/f")]
    try peer.request("caret/open", file)
    let writer = try sandbox.spawn(["sh", "-c", "for n in $(seq 100); do echo line $n >>f; sleep 0.003; done; : >done"])
    while !FileManager.default.fileExists(atPath: sandbox.folder + "/done") { try peer.request("caret/save", file) }
    writer.wait()
    let lines = try sandbox.text(of: "f").split(separator: "\n").filter { $0.hasPrefix("line") }
    #expect(lines.sorted() == (1...100).map { "line \($0)" }.sorted())
  }

  /// The ACL is in the kernel's own form: its owner and user 1234 may write, and the group has no rights.
  @Test func attributesAndTheACLAreKeptAndNoneIsInherited() throws {
    let script = """
      import os, struct, subprocess
      entries = [(1, 6, -1), (2, 6, 1234), (4, 0, -1), (16, 6, -1), (32, 0, -1)]
      acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
      open("plain", "w").write("text")
      os.setxattr("f", "system.posix_acl_access", acl)
      os.setxattr("f", "user.tag", b"red")
      os.setxattr(".", "system.posix_acl_default", acl)
      if os.getuid() == 0:
          os.chown("f", 1234, 4321)
      def facts(name):
          return os.stat(name)[0], os.stat(name)[4:6], {key: os.getxattr(name, key) for key in os.listxattr(name)}
      for name in ("f", "plain"):
          before = facts(name)
          subprocess.run(["caretd", "replace", name], input=b"new", check=True)
          print(facts(name) == before, open(name).read())
      """
    let outcome = try sandbox.run(["python3", "-c", script])
    #expect(outcome.output == "True new\nTrue new\n", "\(outcome.errors)")
  }

  @Test(.enabled(if: FaultTests.canMount), arguments: ["", "mount --bind d d; mount -o remount,bind,ro d;"])
  func aBindMountedFileIsWatchedAndSavedInPlace(readOnlyFolder: String) throws {
    let prelude = "mkdir d; : >d/f; \(readOnlyFolder) mount --bind f d/f"
    let daemon = try RunningDaemon(in: sandbox, prelude: prelude, wrapper: FaultTests.namespace)
    let peer = try Peer(of: daemon)
    let file: JSON = ["uri": .string("file://\(sandbox.folder)/d/f")]
    try peer.request("caret/open", file)
    try run("echo outside >f")
    try eventually { try peer.request("caret/text", file)["text"] == "outside\n" }
    try peer.request("caret/replace", file.adding(["text": "in\n"]))
    #expect(try peer.request("caret/save", file) == ["revision": 2])
    #expect(try sandbox.shell("cat f; find . -name '.caretd-*'").output == "in\n")
  }

  @Test func theCommandLineTakesAnEncodingAndAnyName() throws {
    let outcome = try sandbox.shell(
      #"""
      name=$(printf 'caf\351'); printf '\304\301\n' >"$name"
      caretd text --encoding koi8-r "$name" >base
      sed 's/$/ я/' base | caretd replace --encoding koi8-r --base base "$name"
      caretd filter --encoding koi8-r "$name" -- sed 's/^/я/'
      cat base; od -An -tx1 "$name"
      """#)
    #expect(outcome.output == "да\n d1 c4 c1 20 d1 0a\n" && outcome.errors.isEmpty)
    #expect(try sandbox.caretd("text", "--encoding", "klingon", "f").errors.contains("unknown encoding"))
  }
}
