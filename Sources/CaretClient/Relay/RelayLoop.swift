import CaretRPC
import CaretSystem

/// `caretd connect --reconnect`: moves a `Relay`'s bytes, and finds it a daemon for as long as the editor is there.
package struct RelayLoop {
  /// The waits before each further try. The last is repeated.
  private static let pauses: [Duration] = [
    .milliseconds(100), .milliseconds(500), .seconds(2), .seconds(5), .seconds(15),
  ]
  /// A connection that ends sooner than this continues the outage before it.
  private static let steady = Duration.seconds(10)
  /// A daemon that owes an answer and says nothing for this long is given up.
  private static let silence = Duration.seconds(30)

  private let socket: FilePath?
  private var relay = Relay(session: "connect-\(Process.id)-\(Dates.now)")
  private var editor = FrameReader()
  private var hasInputEnded = false
  private var daemon: (descriptor: Descriptor, reader: FrameReader, since: SuspendingClock.Instant)?
  private var failures = 0
  /// When the next try is due, or with a daemon, when its silence has lasted too long.
  private var due = SuspendingClock.now

  package static func run(socket: FilePath?) throws -> Int32 {
    Signals.ignoreFailedWrites()
    _ = Subprocess.installedCaretd
    let output = Descriptor.standardOutput
    let wasBlocking = output.isStream && output.setBlocking(false)
    defer { if wasBlocking { output.setBlocking(true) } }
    var loop = RelayLoop(socket: socket)
    while try loop.turn() {}
    return ExitStatus.success
  }

  private init(socket: FilePath?) { self.socket = socket }

  private var isEnding: Bool { hasInputEnded || relay.hasExited }

  /// False once there is nothing left to do.
  private mutating func turn() throws -> Bool {
    if relay.needsDaemon && (exchange(&relay.wantsTry, with: false) || due <= .now) { connect() }
    if !relay.awaitsAnswer && daemon != nil { due = .now + Self.silence }
    try flush()
    if isEnding && daemon == nil && relay.toEditor.isEmpty { return false }
    if isEnding && relay.toDaemon.isEmpty && !relay.isGreeting { daemon?.descriptor.endOutput() }

    var list = WaitList()
    let input = list.add(.standardInput, reading: !isEnding)
    list.add(.standardOutput, writing: !relay.toEditor.isEmpty)
    let mayRead = relay.toEditor.count < Outbox.pauseLimit
    let peer = list.add(daemon?.descriptor, reading: mayRead, writing: !relay.toDaemon.isEmpty)
    let isTimed = daemon == nil ? relay.needsDaemon && !isEnding : mayRead && (relay.awaitsAnswer || isEnding)
    try list.wait(milliseconds: isTimed ? Int(max(0, (due - .now) / .milliseconds(1)).rounded(.up)) : nil)

    if !relay.awaitsAnswer && daemon != nil && !isEnding { due = .now + Self.silence }
    if list.canRead(input) { readEditor() }
    if list.canRead(peer) && daemon != nil {
      do { try readDaemon() } catch { lose(Failure(error).message) }
    } else if isTimed && daemon != nil && due <= .now {
      lose("the daemon does not answer")
    }
    return true
  }

  private mutating func connect() {
    do {
      let path = try SharedSocket.path(socket)
      let tries = failures == 0 ? Bridge.mostStarts : 2
      let descriptor = try SharedSocket.connect(to: path) ?? Bridge.startDaemon(at: path, tries: tries)
      descriptor.setBlocking(false)
      (daemon, due) = ((descriptor, FrameReader(), .now), .now + Self.silence)
      relay.daemonConnected()
    } catch {
      lose(Failure(error).message)
    }
  }

  private mutating func lose(_ reason: String) {
    if let last = daemon.take() {
      last.descriptor.close()
      if last.since + Self.steady < .now { failures = 0 }
    }
    due = .now + Self.pauses[min(failures, Self.pauses.count - 1)]
    failures += 1
    if !isEnding || relay.awaitsAnswer { relay.daemonLost(reason, at: Dates.now) }
  }

  private mutating func flush() throws {
    let write: (UnsafeRawBufferPointer) throws(SystemError) -> Int? = Descriptor.standardOutput.write
    do throws(SystemError) { try relay.toEditor.flush(write) } catch {
      guard error.isPeerGone else { throw error.reworded(as: "write standard output") }
      relay.toEditor = Outbox()
    }
    // Reading tells of a daemon that has gone, after all that it had sent.
    if let daemon, (try? relay.toDaemon.flush(daemon.descriptor.write)) == nil { relay.toDaemon = Outbox() }
  }

  private mutating func readEditor() {
    var count: Int?
    editor.fill { room in
      do { count = try Descriptor.standardInput.read(into: room) } catch { count = 0 }
      return count ?? 0
    }
    hasInputEnded = count == 0
    if hasInputEnded { editor.end() }
    while let frame = editor.next() {
      relay.framing = editor.framing ?? .lines
      switch frame {
      case .success(let body): relay.take(fromEditor: body, at: Dates.now)
      case .failure(let error):
        relay.toEditor.append(Message.response(id: .null, .failure(error)).json.encoded, framing: relay.framing)
      }
    }
  }

  private mutating func readDaemon() throws {
    guard let descriptor = daemon?.descriptor else { return }
    var count: Int?
    daemon?.reader.fill { room in
      do { count = try descriptor.read(into: room) } catch { count = 0 }
      return count ?? 0
    }
    guard count != 0 else { throw Failure("the daemon has gone") }
    due = .now + Self.silence
    while let frame = daemon?.reader.next() { try relay.take(fromDaemon: frame.get(), at: Dates.now) }
  }
}
