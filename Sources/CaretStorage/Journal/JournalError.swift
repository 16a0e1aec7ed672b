import CaretSystem

/// Why the journal could not do something.
package enum JournalError: Error, CustomStringConvertible, Equatable {
  /// Its file is no database, or what it stores does not decode.
  case corrupt(String)
  /// A later caretd wrote it, in this format.
  case laterFormat(Int)
  /// Another daemon records in it.
  case taken
  case unknownEntry(Int)
  /// The disk is full, a file is read-only, or the like.
  case failed(String)

  package init(_ error: any Error) { self = error as? JournalError ?? .failed("\(error)") }

  package var description: String {
    switch self {
    case .corrupt(let cause): "the journal is corrupt: \(cause)"
    case .laterFormat(let version):
      "a later caretd wrote the journal, in format \(version); this one reads format \(Schema.version), "
        + "and leaves it untouched"
    case .taken: "another daemon is recording in the journal"
    case .unknownEntry(let id): "the journal has nothing with the id \(id) for this file"
    case .failed(let cause): "the journal failed: \(cause)"
    }
  }
}
