/// An installed hunspell dictionary. Finding one reads none of it.
package struct SpellingDictionary: Hashable, Sendable {
  package static let defaultLanguage = "en_US"
  /// A longer name is malformed.
  private static let longestName = 64
  /// Languages that Debian packages by region, and the region meant when none is given.
  private static let usualRegions = ["en": "US", "de": "DE", "pt": "PT"]

  /// The name of its files, such as `en_US`.
  package let language: String
  let folder: String

  var affixPath: String { "\(folder)/\(language).aff" }
  var wordsPath: String { "\(folder)/\(language).dic" }

  /// Those in `DICPATH` if it is set, as for hunspell itself; then the user's and the system's.
  package static var standardFolders: [String] {
    let chosen = Host.variable("DICPATH")?.split(separator: ":").map(String.init) ?? []
    let own = Host.variable("HOME").map { ["\($0)/.local/share/hunspell"] } ?? []
    return chosen + own + ["/usr/local/share/hunspell", "/usr/share/hunspell", "/usr/share/myspell"]
  }

  package static func installed(in folders: [String] = standardFolders) -> [SpellingDictionary] {
    folders.flatMap { folder in
      Host.names(in: folder).filter { $0.hasSuffix(".dic") }
        .map { SpellingDictionary(language: String($0.dropLast(4)), folder: folder) }
        .filter { Host.isReadable($0.affixPath) && Host.isReadable($0.wordsPath) }
    }
  }

  /// Takes `en_US`, `en-us` or just `en`. The name is only ever compared with those of installed files, and never
  /// becomes part of a path.
  package static func find(_ language: String, in folders: [String] = standardFolders) throws(LanguageError) -> Self {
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
