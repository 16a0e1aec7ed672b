import CaretText

/// Names a document for as long as it is open, wherever it moves. A workspace never uses one twice.
package struct DocumentID: Hashable, Sendable {
  package let number: Int
}

/// A URI as a key. It is compared by bytes: `String` takes two names for one if they differ only in how an accent is
/// composed.
package struct Location: Hashable, Sendable {
  package let uri: String

  package init(_ uri: String) { self.uri = uri }

  package static func == (a: Location, b: Location) -> Bool {
    a.uri == b.uri && a.uri.utf8.elementsEqual(b.uri.utf8)
  }

  package func hash(into hasher: inout Hasher) { hasher.combine(uri) }
}

/// Names a client: one connection, or one part of an embedding app.
package typealias ClientID = Int

/// Names an author. It may outlast its connection, and the daemon.
package typealias Session = String

extension Session {
  /// Whether it ends with its connection, so that its name means nothing to another daemon.
  package var isTransient: Bool { hasPrefix("#") }
}

/// What the workspace needs to know of a client.
package struct Client: Sendable {
  package var id: ClientID
  package var session: Session
  package var name: String?
  package var encoding: PositionEncoding
  /// True for an LSP client without the extension. It is asked to apply edits, may not, and does not count them.
  package var takesOffers: Bool
  /// True for such a client that cannot apply edits at all. Its text only ever has its own changes.
  package var appliesNothing = false

  package init(id: ClientID, name: String? = nil, encoding: PositionEncoding = .utf16, takesOffers: Bool = false) {
    self.id = id
    session = "#\(id)"
    self.name = name
    self.encoding = encoding
    self.takesOffers = takesOffers
  }
}
