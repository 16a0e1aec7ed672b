import CaretSystem
import CaretText

/// Why a file could not be read or written as text.
package enum FileError: Error, CustomStringConvertible {
  case io(SystemError)
  case notText(String)
  case tooLarge(String)

  package var description: String {
    switch self {
    case .io(let error): error.description
    case .notText(let name): "\(name) is not text"
    case .tooLarge(let name): "\(name) is over the limit of \(documentSizeLimit >> 20) MiB for a document"
    }
  }

  var isMissingFile: Bool {
    guard case .io(let error) = self else { return false }
    return error.isMissingFile
  }
}
