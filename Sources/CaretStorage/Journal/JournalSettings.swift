import CaretSystem
import CaretText

/// Where the journal is, what it leaves out, and how much it keeps.
package struct JournalSettings: Sendable {
  package let folder: FilePath
  package var isEnabled = true
  /// Whether files that nobody has open are recorded too.
  package var recordsProjects = true
  package var days = 30
  package var mostBytes = 256 << 20
  package var secrets = SecretPaths()
  /// The marks of the files that were opted out, if they were listed.
  var listedMarks: Set<FilePath>?

  package init(folder: FilePath) { self.folder = folder }

  /// The user's, from the environment and from `caretd/journal.conf` if there is one.
  package static func ofUser() throws -> JournalSettings {
    var settings = JournalSettings(folder: try usersFolder())
    guard let path = usersFile else { return settings }
    do {
      try settings.read(TextFile(reading: path).text, named: path.description)
    } catch let error as FileError where error.isMissingFile {}
    return settings
  }

  /// All that reading the user's settings may touch.
  static var usersPaths: [FilePath] {
    [usersFile, try? usersFolder(), Process.path(inVariable: "HOME")].compactMap(\.self)
  }

  private static var usersFile: FilePath? {
    base("XDG_CONFIG_HOME", orInHome: ".config")?.appending("caretd/journal.conf")
  }

  package static func usersFolder() throws(JournalError) -> FilePath {
    guard let state = base("XDG_STATE_HOME", orInHome: ".local/state") else {
      throw .failed("neither XDG_STATE_HOME nor HOME names a folder")
    }
    return state.appending("caretd")
  }

  /// A longer text is not recorded, since it would crowd out the rest.
  package var longestText: Int { mostBytes / 4 }

  /// Takes lines of `name = value`. A line that starts with `#` is a comment.
  package mutating func read(_ text: ArraySlice<UInt8>, named name: String) throws(JournalError) {
    let lines = LineEnding.lf.applied(to: text).split(separator: .lf, omittingEmptySubsequences: false)
    for (index, line) in lines.enumerated() {
      let parts = line.split(separator: UInt8(ascii: "="), maxSplits: 1, omittingEmptySubsequences: false)
        .map(Self.trimmed)
      if parts == [""] || parts[0].hasPrefix("#") { continue }
      guard parts.count == 2, set(parts[0], to: parts[1]) else {
        throw .failed(
          "line \(index + 1) of \(name) is none of: enabled = true or false, projects = true or false, days = 1 to 36500, "
            + "mebibytes = 1 to 1000000, exclude = PATTERN, include = PATTERN")
      }
    }
  }

  /// False if there is no such setting, or if it cannot have that value.
  private mutating func set(_ name: String, to value: String) -> Bool {
    let number = Int(value) ?? 0
    switch name {
    case "enabled" where Bool(value) != nil: isEnabled = value == "true"
    case "projects" where Bool(value) != nil: recordsProjects = value == "true"
    case "days" where (1...36500).contains(number): days = number
    case "mebibytes" where (1...1_000_000).contains(number): mostBytes = number << 20
    case "exclude" where !value.isEmpty: secrets.add(value, isSecret: true)
    case "include" where !value.isEmpty: secrets.add(value, isSecret: false)
    default: return false
    }
    return true
  }

  private static func trimmed(_ bytes: ArraySlice<UInt8>) -> String {
    String(utf8: bytes.drop(while: \.isSpaceOrTab).reversed().drop(while: \.isSpaceOrTab).reversed())
  }

  /// A relative path does not count, as the XDG specification says.
  private static func base(_ variable: String, orInHome name: FilePath) -> FilePath? {
    [Process.path(inVariable: variable), Process.path(inVariable: "HOME")?.appending(name)]
      .compactMap { $0 }.first(where: \.isAbsolute)
  }
}
