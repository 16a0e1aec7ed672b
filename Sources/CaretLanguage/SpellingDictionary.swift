import CaretSystem

/// An installed hunspell dictionary. Finding one reads none of it.
package struct SpellingDictionary: Hashable, Sendable {
  package static let defaultLanguage = "en_US"
  /// A longer name is malformed.
  private static let longestName = 64
  /// Languages that Debian packages by region, and the region meant when none is given.
  private static let usualRegions = ["en": "US", "de": "DE", "pt": "PT"]

  /// The name of its files, such as `en_US`.
  package let language: String
  let folder: FilePath

  var affixPath: FilePath { folder.appending(FilePath(language + ".aff")) }
  var wordsPath: FilePath { folder.appending(FilePath(language + ".dic")) }

  /// Those in `DICPATH` if it is set, as for hunspell itself; then the user's and the system's.
  package static var standardFolders: [FilePath] {
    let chosen = Process.path(inVariable: "DICPATH")?.bytes.split(separator: UInt8(ascii: ":")) ?? []
    let own = Process.path(inVariable: "HOME").map { [$0.appending(".local/share/hunspell")] } ?? []
    let system: [FilePath] = ["/usr/local/share/hunspell", "/usr/share/hunspell", "/usr/share/myspell"]
    return chosen.map(FilePath.init(bytes:)) + own + system
  }

  package static func installed(in folders: [FilePath] = standardFolders) -> [SpellingDictionary] {
    folders.flatMap { folder in
      FileSystem.names(in: folder).map(\.description).filter { $0.hasSuffix(".dic") }
        .map { SpellingDictionary(language: String($0.dropLast(4)), folder: folder) }
        .filter { FileSystem.isReadable($0.affixPath) && FileSystem.isReadable($0.wordsPath) }
    }
  }

  /// Takes `en_US`, `en-us` or just `en`. The name is only ever compared with those of installed files, and never
  /// becomes part of a path.
  package static func find(_ language: String, in folders: [FilePath] = standardFolders) throws(LanguageError) -> Self {
    guard language.utf8.count <= longestName,
      language.allSatisfy({ $0.isASCII && ($0.isLetter || $0.isNumber || $0 == "_" || $0 == "-") }),
      case let wanted = parts(of: language), let base = wanted.first
    else { throw .malformedLanguage }
    let usual = [base, usualRegions[base]?.lowercased() ?? base]
    let family = installed(in: folders).filter { parts(of: $0.language).first == base }
    let exact = { (name: [String]) in family.first { parts(of: $0.language) == name } }
    if let found = exact(wanted) ?? (wanted.count == 1 ? exact(usual) ?? family.first : exact([base])) { return found }
    let package = usualRegions[base] == nil ? [base] : wanted.count > 1 ? Array(wanted.prefix(2)) : usual
    throw .missingDictionary(language: language, package: (["hunspell"] + package).joined(separator: "-"))
  }

  private static func parts(of name: String) -> [String] {
    name.lowercased().split { $0 == "_" || $0 == "-" }.map(String.init)
  }
}
