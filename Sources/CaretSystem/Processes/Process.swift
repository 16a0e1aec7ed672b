import Glibc

/// One word of a command line. Like a path, it is bytes.
package typealias Argument = FilePath

/// This process.
package enum Process {
  package static var id: Int { Int(getpid()) }
  package static var user: UInt32 { geteuid() }

  /// It can be read only by setting it.
  package static let umask: UInt32 = {
    let mask = Glibc.umask(0o077)
    Glibc.umask(mask)
    return mask
  }()

  /// The command line after the program's name. `CommandLine.arguments` would alter a name that is not UTF-8.
  package static var arguments: [Argument] {
    (0..<Int(CommandLine.argc)).dropFirst().compactMap { CommandLine.unsafeArgv[$0].map { Argument(cString: $0) } }
  }

  /// Nil if it is unset or empty.
  package static func variable(_ name: String) -> String? { path(inVariable: name)?.description }

  /// Nil if it is unset or empty.
  package static func path(inVariable name: String) -> FilePath? {
    getenv(name).flatMap { $0.pointee == 0 ? nil : FilePath(cString: $0) }
  }

  static var hostName: FilePath {
    var name = [CChar](repeating: 0, count: 256)
    gethostname(&name, name.count - 1)
    return FilePath(cString: name)
  }

  /// Whether the user has a process of that id.
  /// Call it before any thread starts.
  package static func unset(variables: [String]) { for name in variables { unsetenv(name) } }

  package static func isRunning(_ id: Int) -> Bool { pid_t(exactly: id).map { $0 > 0 && kill($0, 0) == 0 } ?? false }

  /// Asks another process to end.
  package static func stop(_ id: Int) throws(SystemError) {
    try check(kill(pid_t(id), SIGTERM), orFailTo: "stop process \(id)")
  }

  /// Stops keeping the folder that the process was started in busy.
  package static func leaveWorkingFolder() { _ = chdir("/") }

  package static func exit(_ status: Int32) -> Never { Glibc.exit(status) }
}
