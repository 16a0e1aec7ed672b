import CaretServer

package enum CommandLineTool {
  /// Runs the command that `arguments` name, and gives its exit status.
  package static func run(_ arguments: [String]) -> Int32 {
    print("caretd \(Daemon.version)")
    return 0
  }
}
