import CaretSystem
import CaretText

/// Why a file could not be read or written as text.
package enum FileError: Error, CustomStringConvertible {
  case io(SystemError)
  case notText(String)
  /// It is not in the encoding that it was in, or was said to be in. `line` counts from 1.
  case undecodable(String, Charset, line: Int)
  case tooLarge(String)

  package var description: String {
    switch self {
    case .io(let error): error.description
    case .notText(let name): "\(name) is not text"
    case .undecodable(let name, let charset, let line): "\(name) is not \(charset.name) text on line \(line)"
    case .tooLarge(let name): "\(name) is over the limit of \(documentSizeLimit >> 20) MiB for a document"
    }
  }

  package var isMissingFile: Bool {
    guard case .io(let error) = self else { return false }
    return error.isMissingFile
  }
}
