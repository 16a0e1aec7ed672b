import CaretRPC
import CaretStorage
import CaretText
import CaretWorkspace

/// An error of another module that a client is told about.
protocol RPCFailure: Error {
  var rpcError: RPCError { get }
}

extension Error {
  var asRPCError: RPCError { self as? RPCError ?? (self as? any RPCFailure)?.rpcError ?? .internalError("\(self)") }
}

extension RPCError {
  static func unknownDocument(_ uri: String) -> RPCError {
    .requestFailed("\(quoted(uri)) is not open", reason: "unknownDocument")
  }
}

extension WorkspaceError: RPCFailure {
  var rpcError: RPCError {
    switch self {
    case .unknownRevision(let revision):
      .requestFailed(
        "baseRevision \(revision) was not given to this connection, or is no longer kept", reason: "unknownRevision")
    case .changesForgotten:
      .requestFailed(
        "there are too many unsaved changes to tell this connection's from the others'", reason: "unknownRevision")
    case .documentTooLarge:
      .requestFailed("the document would be over the limit of \(documentSizeLimit >> 20) MiB", reason: "tooLarge")
    case .workspaceFull(let limit):
      .requestFailed(
        "the open documents together would be over the limit of \(limit >> 20) MiB: close some", reason: "tooLarge")
    case .impossibleCount(let possible):
      .invalidParams("applied must be from \(possible.lowerBound) to \(possible.upperBound) at this point")
    case .outOfSync(let uri):
      .invalidParams("contentChanges must hold a full text: \(RPCError.quoted(uri)) is out of sync")
    case .drift: .requestFailed("the editor's text is not what caretd takes it to be", reason: "outOfSync")
    case .tooMany(let what, let limit): .requestFailed("there may be at most \(limit) \(what)", reason: "tooLarge")
    }
  }
}

extension FileError: RPCFailure {
  var rpcError: RPCError {
    switch self {
    case .io: .requestFailed(description, reason: "io")
    case .notText, .undecodable: .requestFailed(description, reason: "notText")
    case .tooLarge: .requestFailed(description, reason: "tooLarge")
    }
  }
}
