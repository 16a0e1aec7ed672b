import CaretRPC
import CaretStorage
import CaretSystem

/// A file as a tool sees it: the shared daemon's document if somebody has it open, else what is on disk.
package struct LiveFile {
  package struct Reading {
    package var text: ArraySlice<UInt8>
    /// Nil unless the text came from the shared daemon.
    package var revision: Int?

    package init(text: ArraySlice<UInt8>, revision: Int? = nil) {
      self.text = text
      self.revision = revision
    }
  }

  package struct Outcome {
    /// Nil unless the text went to the shared daemon.
    package var revision: Int?
    /// As the daemon gives them, in UTF-32 positions.
    package var conflicts: [JSON]
    package var isSaved: Bool

    package init(revision: Int? = nil, conflicts: [JSON], isSaved: Bool) {
      self.revision = revision
      self.conflicts = conflicts
      self.isSaved = isSaved
    }

    /// That of making a file that was not there.
    package static var created: Outcome { Outcome(conflicts: [], isSaved: true) }
  }

  package let path: FilePath
  package let uri: String
  /// What the file is in; nil if the default rule holds. An open document has its own opener's encoding.
  package let charset: Charset?
  private let socket: FilePath?
  private let source: String
  private var daemon: DaemonClient?

  /// - Parameters:
  ///   - socket: the shared daemon's; nil for the user's default.
  ///   - source: the word that editors are told a change came from, such as the command's name.
  package init(_ path: FilePath, socket: FilePath?, source: String, charset: Charset? = nil) {
    self.charset = charset
    self.path = path
    self.socket = socket
    self.source = source
    uri = FileURI.uri(forPath: path)
  }

  package mutating func read() throws -> Reading {
    if let live = try askSharedDaemon("caret/text", [:]) {
      return Reading(text: try live["text"].text(), revision: try live["revision"].integer())
    }
    return Reading(text: try readDisk())
  }

  package func readDisk() throws(FileError) -> ArraySlice<UInt8> { try onDisk().text }

  package func onDisk() throws(FileError) -> TextFile { try TextFile(reading: path, as: Decoding(named: charset)) }

  /// Merges `text`, which was made from `base`, into the text as it is by now. An editor may have opened or closed
  /// the file since it was read.
  ///
  /// - Parameter encoding: what to convert the file to, if anything.
  package mutating func replace(
    with text: ArraySlice<UInt8>, madeFrom base: Reading, saving: Bool, encoding: FileEncoding? = nil
  ) throws -> Outcome {
    let form = encoding.map { ["encoding": .string($0.charset.name), "bom": .bool($0.hasByteOrderMark)] as JSON }
    let replacement = (["text": .text(text), "source": .string(source)] as JSON).adding(form ?? [:])
    let fromText = replacement.adding(["baseText": .text(base.text)])
    let merged: Field?
    do {
      let fromRevision = base.revision.map { replacement.adding(["baseRevision": .int($0)]) }
      merged = try askSharedDaemon("caret/replace", fromRevision ?? fromText)
    } catch let error as RPCError where error.reason == "unknownRevision" {
      merged = try askSharedDaemon("caret/replace", fromText)
    }
    guard let merged else { return try replaceOnDisk(fromText) }
    var outcome = Outcome(revision: try merged["revision"].integer(), conflicts: try merged.conflicts, isSaved: false)
    if saving {
      try Failure.naming("merged, but not saved") {
        guard let saved = try askSharedDaemon("caret/save", [:]) else { throw Failure("the editor closed it") }
        outcome.revision = try saved["revision"].integer()
        outcome.isSaved = true
      }
    }
    return outcome
  }

  /// Goes through a private daemon, so that the file is merged and saved just as an open one is. In the shared one,
  /// other tools would take it for open in an editor, and leave their changes unsaved.
  private func replaceOnDisk(_ replacement: JSON) throws -> Outcome {
    let turn = WritingTurn(at: path)
    defer { turn.end() }

    let daemon = try greet(.startingPrivateDaemon())
    let document: JSON = ["uri": .string(uri)]
    let opening = document.adding(["encoding": charset.map { .string($0.name) } ?? .null])
    let opened = try daemon.request("caret/open", opening)
    let merged = try daemon.request("caret/replace", document.adding(replacement))
    let converts = ["encoding", "bom"].contains {
      replacement[$0] != nil && replacement[$0] != opened["file"][$0].value
    }
    let hasChanged = converts || merged["revision"].value != opened["revision"].value
    if hasChanged { try daemon.request("caret/save", document) }
    return Outcome(conflicts: try merged.conflicts, isSaved: hasChanged)
  }

  /// Nil if no daemon runs, or if nobody has the file open in it.
  private mutating func askSharedDaemon(_ method: String, _ params: JSON) throws -> Field? {
    daemon = try daemon ?? DaemonClient.shared(at: socket).map(greet)
    do {
      return try daemon?.request(method, params.adding(["uri": .string(uri)]))
    } catch let error as RPCError where error.reason == "unknownDocument" {
      return nil
    }
  }

  private func greet(_ daemon: DaemonClient) throws -> DaemonClient {
    try daemon.initialize(name: "caretd \(source)", positionEncodings: ["utf-32"])
    return daemon
  }
}

extension Field {
  fileprivate var conflicts: [JSON] {
    get throws { try self["conflicts"].elements().compactMap(\.value) }
  }
}
