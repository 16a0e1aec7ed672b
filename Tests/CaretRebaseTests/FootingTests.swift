import Testing

/// A line stands in the result as it does on a side that has it.
@Suite struct FootingTests {
  @Test(arguments: ["  shut();\n  ring();\n", ""]) func bracesStayAroundLinesThatChangedInNumber(body: String) {
    checkConflict(
      "while (on) {\n  ring();\n}\nrest();\n", live: "while (on) {\n\(body)}\nrest();\n",
      incoming: "while (on)\n  ring();\nrest();\n", isWhole: false)
  }

  @Test func bracesStayAroundEveryBranch() {
    checkConflict(
      "if (on) {\n  ring();\n} else {\n  wait();\n}\n",
      live: "if (on) {\n  ring();\n} else {\n  log();\n  wait();\n}\n",
      incoming: "if (on)\n  ring();\nelse\n  wait();\n")
  }

  @Test func aLineThatWasEditedAndMovedIntoAConflictStaysWhereItWas() {
    let lines = (0..<8).map { "item\($0) = load(first\($0), second, last)\n" }
    let edited = [lines[7], lines[0]].map { $0.replacing("second", with: "other") }
    checkConflict(
      lines.joined(), live: lines[2...].joined(), incoming: (edited + lines[1..<7]).joined(), isWhole: false)
  }

  @Test func noLineLandsAfterANewExit() {
    checkConflict(
      "def f():\n  load(x)\n", live: "def f():\n  load(x)\n  close()\n", incoming: "def f():\n  return load(x)\n",
      isWhole: false)
    check(
      "def f\n  load x\nend\n", live: "def f\n  load x\n  close\nend\n", incoming: "def f\n  return if load x\nend\n",
      "def f\n  return if load x\n  close\nend\n")
  }

  @Test func aContinuedLineStaysContinued() {
    checkConflict(
      "cc \\\n  a.c\nls\n", live: "cc \\\n  a.c \\\n  b.c\nls\n", incoming: "cc \\\n  a.c \\\n  z.c\nls\n",
      isWhole: false)
  }

  @Test func aNewLineKeepsItsHead() {
    checkConflict(
      "web:\n  port: 1\nlog:\n  level: 2\n", live: "web:\n  port: 1\n# log:\n#   level: 2\n",
      incoming: "web:\n  port: 1\nlog:\n  level: 2\n  file: x\n", isWhole: false)
    let (web, log) = ("[web]\nport = 1\n", "[log]\nlevel = 2\n")
    checkConflict(web + log, live: web, incoming: web + log + "file = x\n", isWhole: false)
    check(web, live: web + log, incoming: web + "host = h\n", web + "host = h\n" + log)
  }

  @Test func nothingComesBeforeWhatMustBeEarlier() {
    let head = "if on:\n  ring()\n"
    checkConflict(head, live: head + "else:\n  wait()\n", incoming: head + "elif off:\n  stop()\n", isWhole: false)
    checkConflict("make\n", live: "cd src\nmake\n", incoming: "#!/bin/bash\nmake\n", isWhole: false)
  }

  @Test func aTypedLineFindsItsBlockUnderIndentedBraces() {
    let new = { (typed: String) in "void\nrun (int n)\n{\n  if (n)\n    {\n      go ();\n\(typed)    }\n  end ();\n}\n"
    }
    let old = { (typed: String) in "void run(int n)\n{\n    if (n) {\n        go();\n\(typed)    }\n    end();\n}\n" }
    check(old(""), live: old("        log();\n"), incoming: new(""), new("      log();\n"))
  }
}
