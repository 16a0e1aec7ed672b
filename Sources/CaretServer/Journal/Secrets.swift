import CaretStorage
import CaretSystem
import CaretWorkspace

/// Which open documents are secret. One that has been stays so until it closes.
final class Secrets: Listener {
  private unowned let server: Server
  private var known: [DocumentID: Secrecy] = [:]

  init(server: Server) { self.server = server }

  /// As it was last found.
  subscript(document: Document) -> Secrecy? { known[document.id] }

  /// A client is about to open the document under that URI.
  ///
  /// - Parameter isOptedOut: what an editor says; nil for a visitor that has no objection, or for a new name.
  func admit(_ document: Document, as uri: String, isOptedOut: Bool?) {
    if isOptedOut == true { known[document.id] = .optedOut }
    guard let path = FileURI.path(of: uri), var settings = server.journaling.link.enabledSettings() else { return }
    if let isOut = known[document.id] == .optedOut ? true : isOptedOut {
      server.lookout.setOptedOut(isOut, for: path, in: &settings)
    }
    known[document.id] = known[document.id] ?? server.lookout.secrecy(of: path, by: settings)
  }

  /// Looks afresh, under each name that a client has for it.
  func hidesFromAgents(_ document: Document, askedAs uri: String) -> Bool {
    let paths = Set([uri, document.location.uri] + document.buffers.map(\.uri)).compactMap(FileURI.path(of:))
    return known[document.id] != nil || paths.contains { server.lookout.secrecy(of: $0) != nil }
  }

  func hear(_ events: [Event]) {
    for case .documentClosed(let document) in events { known[document.id] = nil }
  }
}
