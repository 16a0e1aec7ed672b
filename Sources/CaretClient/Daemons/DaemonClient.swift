import CaretRPC
import CaretSystem

/// A blocking connection to a daemon.
package final class DaemonClient {
  private let socket: Descriptor
  /// The daemon, if it is this connection's own.
  private let child: Subprocess?
  private var reader = FrameReader()
  private var arrived: ArraySlice<Message> = []
  private var hasEnded = false
  private var lastID = 0
  /// From the answer to `initialize`.
  package private(set) var daemonVersion: String?
  /// How long a silent daemon is waited for; nil is for ever.
  package var patience: Duration?
  /// Asked now and then while an answer is awaited. Once it says yes, the daemon is asked to cancel the request.
  package var isCancelled: (() -> Bool)?

  private init(socket: Descriptor, child: Subprocess?) {
    self.socket = socket
    self.child = child
    socket.setBlocking(false)
    Signals.ignoreFailedWrites()
  }

  deinit {
    socket.close()
    child?.wait()
  }

  /// Nil if no daemon listens there. No path means the user's default.
  package static func shared(at path: FilePath?) throws -> DaemonClient? {
    try SharedSocket.connect(to: path).map { DaemonClient(socket: $0, child: nil) }
  }

  /// The same, but one is started if need be.
  package static func startingShared(at path: FilePath?, tries: Int = 3) throws -> DaemonClient {
    try shared(at: path)
      ?? DaemonClient(socket: Bridge.startDaemon(at: SharedSocket.path(path), tries: tries), child: nil)
  }

  /// Starts a daemon that ends with the connection.
  package static func startingPrivateDaemon(arguments: [Argument] = []) throws -> DaemonClient {
    let (ours, theirs) = try Descriptor.makeSocketPair()
    defer { theirs.close() }
    return DaemonClient(socket: ours, child: try Subprocess.caretd(arguments, on: theirs))
  }

  /// Shakes hands as an extension does, so that changes come as `caret/…` notifications.
  ///
  /// - Parameter mayBeOlder: whether to go on with a daemon that is older than this program.
  package func initialize(name: String, positionEncodings: [JSON] = [], options: JSON = [:], mayBeOlder: Bool = false)
    throws
  {
    let capabilities: JSON = [
      "general": ["positionEncodings": .array(positionEncodings)], "experimental": ["caret": [:]],
    ]
    let answer = try request(
      "initialize",
      ["clientInfo": ["name": .string(name)], "capabilities": capabilities, "initializationOptions": options])
    daemonVersion = answer["serverInfo"]["version"].value?.stringValue
    guard mayBeOlder || !isOlder else {
      throw Failure(Self.complaint(ofOlder: daemonVersion ?? ""))
    }
    try send(.notification(method: "initialized", params: [:]))
  }

  /// Whether the daemon is older than this program.
  package var isOlder: Bool { daemonVersion.map(isOlderThanThis) ?? false }

  static func complaint(ofOlder version: String) -> String {
    "the running daemon, \(version), is older than this program; run `caretd stop`"
  }

  /// A shared daemon's process id.
  package var daemonProcess: Int? { socket.peerProcess }

  /// Asks a shared daemon to end, waits for that, and gives its process id.
  package func stopDaemon() throws -> Int {
    guard let id = daemonProcess else { throw Failure("the daemon runs in another container: stop it from there") }
    try Process.stop(id)
    let deadline = ContinuousClock.now + .seconds(30)
    while !hasEnded {
      guard try Descriptor.wait(toRead: socket, timeout: deadline - .now).canRead || deadline > .now else {
        throw Failure("the daemon, process \(id), has not stopped after 30 seconds")
      }
      if (try? readSome()) == nil { break }
    }
    return id
  }

  /// Reads while it writes, so that neither side waits for the other however long the message.
  package func send(_ message: Message) throws {
    let body = message.json.encoded
    guard body.count <= Framing.messageLimit else {
      throw Failure("the message is over the limit of \(Framing.messageLimit >> 20) MiB")
    }
    let (head, tail) = Framing.headers.wrapping(length: body.count)
    var unsent = (head + body + tail)[...]
    let deadline = patience.map { ContinuousClock.now + $0 }
    while !unsent.isEmpty {
      if let deadline, deadline <= .now { throw Self.silent }
      let ready = try Descriptor.wait(toRead: socket, toWrite: socket, timeout: deadline.map { $0 - .now })
      if ready.canRead { try readSome() }
      if ready.canWrite, try !socket.writeSome(of: &unsent) { throw Self.closed }
      if hasEnded && !unsent.isEmpty { throw Self.closed }
    }
  }

  /// The next message; nil if none has come by `deadline`.
  package func receive(by deadline: ContinuousClock.Instant? = nil) throws -> Message? {
    while arrived.isEmpty {
      if hasEnded { throw Self.closed }
      if try Descriptor.wait(toRead: socket, timeout: deadline.map { $0 - .now }).canRead {
        try readSome()
      } else if let deadline, deadline <= .now {
        return nil
      }
    }
    return arrived.popFirst()
  }

  /// Sends a request and waits for its outcome. All that the daemon sends before that goes to `heard`.
  package func exchange(_ method: String, _ params: JSON?, id: JSON? = nil, heard: (Message) throws -> Void = { _ in })
    throws
    -> Result<JSON, RPCError>
  {
    lastID += 1
    let id = id ?? .int(lastID)
    try send(.request(id: id, method: method, params: params))
    var check = isCancelled
    var deadline = patience.map { ContinuousClock.now + $0 }
    while deadline.map({ $0 > .now }) ?? true {
      guard let message = try receive(by: check == nil ? deadline : .now + Self.cancelCheck) else {
        guard check?() == true else { continue }
        check = nil
        try send(.notification(method: "$/cancelRequest", params: ["id": id]))
        continue
      }
      // Only one request is ever unanswered, and a daemon that could not read it answers with a null id.
      if case .response(_, let outcome) = message { return outcome }
      try heard(message)
      deadline = patience.map { .now + $0 }
    }
    throw Self.silent
  }

  @discardableResult package func request(_ method: String, _ params: JSON) throws -> Field {
    Field(try exchange(method, params).get())
  }

  private static let cancelCheck = Duration.milliseconds(20)
  private static let closed = Failure("the daemon closed the connection")
  private static let silent = Failure("the daemon does not answer")

  private func readSome() throws {
    try reader.fill { room in
      let count = try socket.read(into: room)
      hasEnded = count == 0
      return count ?? 0
    }
    while let frame = reader.next() { arrived.append(try Message(JSON(parsing: frame.get()))) }
  }
}

extension RPCError {
  /// Why a well-formed request failed.
  package var reason: String? { data?["reason"]?.stringValue }
}
