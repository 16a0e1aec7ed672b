/// Why a language service cannot answer. The description is fit to show to a user.
package enum LanguageError: Error, Equatable, CustomStringConvertible {
  case malformedLanguage
  case missingDictionary(language: String, package: String)
  case missingWordNet

  package var description: String {
    switch self {
    case .malformedLanguage: "language must be a dictionary's name, such as en_US"
    case .missingDictionary(let language, let package):
      "no spelling dictionary for \(language): install the package \(package)"
    case .missingWordNet: "no definitions are available: install the package wordnet-base"
    }
  }
}
