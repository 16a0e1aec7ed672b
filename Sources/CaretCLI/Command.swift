import CaretClient

/// What caretd can be asked to do. The parser and `--help` read this table; tests hold the manuals to it.
package enum Command: String, CaseIterable, Sendable {
  /// What runs when no command is named.
  case stdio = ""
  case serve, connect, run, rebase, text, replace, filter, status, stop
  case log, diff, revert, restore, recover, forget
  case turns, show, undo, blame, turn, watch
  case mcp, hook

  /// Besides `--help`, which every command takes.
  package var options: [Option] {
    switch self {
    case .stdio: [.stdio, .journal, .trace, .version]
    case .serve: [.socket, .idleTimeout, .noJournal, .trace]
    case .connect: [.reconnect, .socket]
    case .stop, .hook: [.socket]
    case .mcp: [.root, .socket]
    case .run: [.show, .trace]
    case .rebase: [.encoding, .json]
    case .text: [.at, .encoding, .json, .socket]
    case .status: [.json, .socket]
    case .replace: [.base, .save, .force, .encoding, .json, .socket]
    case .filter: [.save, .encoding, .json, .socket]
    case .log: [.since, .json, .socket]
    case .diff, .forget, .show, .undo, .blame, .turn, .watch: [.json, .socket]
    case .turns: [.limit, .json, .socket]
    case .revert, .restore: [.save, .json, .socket]
    case .recover: [.save, .discard, .json, .socket]
    }
  }

  var operands: (names: String, count: ClosedRange<Int>) {
    switch self {
    case .stdio, .serve, .connect, .status, .stop, .mcp, .hook, .turns: ("", 0...0)
    case .run: ("SCRIPT", 1...1)
    case .rebase: ("OLD NEW LINE:COL...", 3...Int.max)
    case .text, .replace, .forget, .blame: ("FILE", 1...1)
    case .filter: ("FILE -- COMMAND...", 2...Int.max)
    case .log: ("[FILE]", 0...1)
    case .diff, .revert, .restore: ("FILE ID", 2...2)
    case .recover: ("[FILE [ID]]", 0...2)
    case .show: ("TURN", 1...1)
    case .undo: ("TURN [FILE...]", 1...Int.max)
    case .turn: ("-- COMMAND...", 1...Int.max)
    case .watch: ("[FOLDER]", 0...1)
    }
  }

  private var summary: String {
    switch self {
    case .stdio: "Serve one client on standard input and output"
    case .serve: "Serve all of this user's clients on a Unix socket"
    case .connect: "Bridge standard input and output to that daemon, starting it if need be"
    case .run: "Play a JSON Lines session (- is standard input)"
    case .rebase: "Print where positions in OLD lie in NEW, counting from 1"
    case .text: "Print a file's live text, unsaved typing included"
    case .replace: "Merge standard input into a file's live text"
    case .filter: "Pipe a file's live text through a formatter, and merge the result"
    case .status: "List the shared daemon's documents and clients"
    case .stop: "Stop the shared daemon"
    case .log: "List the journal's entries of a file, a folder or all files, newest first"
    case .diff: "Print an entry as a unified diff"
    case .revert: "Take back an entry, and keep the later ones"
    case .restore: "Make an entry's text the present one, even if the file was deleted"
    case .recover: "List the unsaved texts that crashes left, or print one"
    case .forget: "Erase all that the journal stores of a file"
    case .turns: "List what each agent and command did to this project, newest first"
    case .show: "Print a turn as one patch"
    case .undo: "Take back a turn in every file or in some, and keep what others did"
    case .blame: "Say which turn wrote each line of a file"
    case .turn: "Run a command as one turn"
    case .watch: "Record every file of a folder, which need not be a git work tree"
    case .mcp: "Serve a coding agent the live text, over the Model Context Protocol"
    case .hook: "Take one event of a coding agent's hooks on standard input"
    }
  }

  /// How the command is called, without its options and operands.
  var title: String { self == .stdio ? "caretd" : "caretd \(rawValue)" }

  var synopsis: String { [title, "[OPTION...]", operands.names].filter { !$0.isEmpty }.joined(separator: " ") }

  var help: String {
    var lines = ["Usage: \(synopsis)"]
    if self == .stdio {
      lines += ["       caretd COMMAND [OPTION...] [OPERAND...]", ""]
      lines += ["An editing daemon: it keeps carets, selections and typing on their text when a file is rewritten."]
      lines += ["With no command, it serves one client on standard input and output.", "", "Commands:"]
      lines += Table.lines(Self.allCases.dropFirst().map { ["  " + $0.rawValue, $0.operands.names, $0.summary] })
    } else {
      lines += ["", summary + "."]
    }
    lines += ["", "Options:"] + Table.lines((options + [.help]).map { ["  " + $0.synopsis, $0.summary] })
    lines += ["", "Exit status: 0 success, 1 a conflict or a failed expectation, 2 a failure. More in: man caretd"]
    return lines.joined(separator: "\n")
  }
}

package enum Option: String, CaseIterable, Sendable {
  case help = "--help"
  case version = "--version"
  case stdio = "--stdio"
  case trace = "--trace"
  case socket = "--socket"
  case idleTimeout = "--idle-timeout"
  case journal = "--journal"
  case noJournal = "--no-journal"
  case at = "--at"
  case since = "--since"
  case limit = "--limit"
  case discard = "--discard"
  case show = "--show"
  case json = "--json"
  case base = "--base"
  case save = "--save"
  case force = "--force"
  case encoding = "--encoding"
  case root = "--root"
  case reconnect = "--reconnect"

  /// Nil if the option takes no value.
  var valueName: String? {
    switch self {
    case .trace: "FILE"
    case .socket: "PATH"
    case .idleTimeout: "SECONDS"
    case .at: "ID"
    case .since: "AGE"
    case .limit: "COUNT"
    case .journal, .noJournal, .discard, .reconnect: nil
    case .base: "OLD"
    case .encoding: "NAME"
    case .root: "FOLDER"
    case .help, .version, .stdio, .show, .json, .save, .force: nil
    }
  }

  var synopsis: String { valueName.map { "\(rawValue) \($0)" } ?? rawValue }

  var summary: String {
    switch self {
    case .help: "Print this help; every command has its own"
    case .version: "Print the version"
    case .stdio: "The default, for clients that always pass it"
    case .trace: "Log the daemon's traffic to FILE"
    case .socket: "The shared daemon's socket, in place of $CARETD_SOCKET or the default"
    case .idleTimeout: "Exit after this long without a client; 0 is never"
    case .journal: "Record files in the journal, as the shared daemon does"
    case .noJournal: "Record nothing in the journal"
    case .at: "Print the text after that entry of the journal"
    case .since: "Only entries at most this old, such as 90s, 10m, 2h or 7d"
    case .limit: "List no more turns than this, in place of 200"
    case .discard: "Stop offering the unsaved text"
    case .show: "Draw each step for a person"
    case .json: "Print JSON, for programs"
    case .base: "The file that holds the text from which the new one was made"
    case .encoding: "What the file is in on disk, such as shift_jis"
    case .root: "A folder that the agent may touch, in place of the working one; may be repeated"
    case .reconnect: "Outlast the daemon, and have an editor's buffers opened in the next one"
    case .save: "Write the result to the file, also if an editor has it open"
    case .force: "Take input that is empty, or that lacks unsaved typing"
    }
  }
}
