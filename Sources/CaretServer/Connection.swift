import CaretLayout
import CaretRPC
import CaretSystem
import CaretText
import CaretWorkspace

/// One client: what it has said of itself, what it has open, and the bytes on their way in and out.
package final class Connection {
  enum Phase {
    case new, running, shutDown
    /// It takes no more messages, and ends once its output is written.
    case ended
  }

  /// Beyond this many, opening another document fails.
  static let documentLimit = 10_000

  package var reader = FrameReader()
  package var outbox = Outbox()
  var phase = Phase.new
  var exitStatus: Int32 = 0
  /// Stays set once it has ended.
  var hasShutDown = false
  /// These two are from its `initialize`.
  var client: Client
  var options = ClientOptions()
  /// By the URI as it spelled it.
  var buffers: [Location: Buffer] = [:]
  /// By name.
  var forms: [String: Form<FieldName>] = [:]
  /// The view that the message in hand has started, which must go again if that fails.
  var newView: View?
  /// True while one of its messages is being worked on off the loop. Those after it wait.
  var isBusy = false
  /// That message, if it is a request that can be cancelled.
  var cancellable: (id: JSON, errand: Errand)?
  var inbox = Inbox()
  /// Whether the reader may hold a whole message.
  var hasInput = false
  private(set) var hasInputEnded = false
  /// Writes the outbox now, and not at the end of the loop's turn.
  var flush: (() -> Void)?
  /// Whether the next message goes out the moment that it is made. A client that waits for a key then wakes up, and
  /// reads that, while the key's other messages are still being made.
  var isEager = false

  let pacer: Pacer

  private let scheduler: Scheduler
  private let trace: Trace?
  /// While a long message is encoded off the loop: the sending of those after it.
  private var heldBack: [() -> Void]?
  private var isListening = true
  private var requestCount = 0
  private var answerHandlers: [Int: (Result<JSON, RPCError>) -> Void] = [:]

  init(id: ClientID, scheduler: Scheduler, trace: Trace?) {
    client = Client(id: id)
    self.scheduler = scheduler
    pacer = Pacer(scheduler: scheduler)
    self.trace = trace
    pacer.isBehind = { [unowned self] in phase != .ended && (isBusy || heldBack != nil || hasInput) }
  }

  var id: ClientID { client.id }
  var encoding: PositionEncoding { client.encoding }
  var isReady: Bool { phase != .ended && !isBusy && heldBack == nil && outbox.count < Outbox.pauseLimit }
  var looksAhead: Bool { phase != .ended && cancellable != nil && inbox.hasRoom }
  var hasWork: Bool { isReady ? hasInput || hasInputEnded || !inbox.isEmpty : looksAhead && hasInput }
  var wantsInput: Bool { (isReady || looksAhead) && !hasInput && !hasInputEnded }
  var isFinished: Bool { phase == .ended && heldBack == nil && pacer.isEmpty && outbox.isEmpty }

  /// Bytes were put in `reader`.
  package func received(isLast: Bool = false) {
    hasInput = true
    guard isLast else { return }
    hasInputEnded = true
    reader.end()
  }

  /// Ends the connection once that process has gone, even if some child of it holds the pipe open.
  func end(withProcess id: Int) {
    scheduler.after(milliseconds: 1000) { [weak self] in
      guard let self, phase != .ended else { return }
      guard !Process.isRunning(id) else { return end(withProcess: id) }
      exitStatus = 1
      stopOutput(endingInputToo: true)
    }
  }

  /// Nothing more can be written. What a client sent before it died still takes effect, unless `endingInputToo`.
  func stopOutput(endingInputToo: Bool) {
    outbox = Outbox()
    isListening = false
    if endingInputToo { phase = .ended }
  }

  func notify(_ message: ServerMessage, _ params: JSON) {
    guard phase == .running, message.reaches(client) else { return }
    send(Message.notification(method: message.rawValue, params: params))
  }

  func request(_ message: ServerMessage, _ params: JSON, answered: @escaping (Result<JSON, RPCError>) -> Void) {
    guard phase == .running else { return }
    requestCount += 1
    answerHandlers[requestCount] = answered
    send(Message.request(id: .int(requestCount), method: message.rawValue, params: params))
  }

  /// Takes the client's answer to a `request`. One that answers nothing is ignored.
  func answered(_ id: JSON, with result: Result<JSON, RPCError>) {
    if case .int(let number) = id { answerHandlers.removeValue(forKey: number)?(result) }
  }

  func logError(_ message: String) { notify(.logMessage, ["type": 1, "message": .string(message)]) }

  func send(_ message: Message) {
    if pacer.isEmpty { sendUnpaced(message) } else { pacer.add { [unowned self] in sendUnpaced(message) } }
  }

  func send(_ body: [UInt8]) {
    if pacer.isEmpty { write(body) } else { pacer.add { [unowned self] in write(body) } }
  }

  /// Ahead of all that the `pacer` holds.
  func sendUnpaced(_ message: Message) {
    guard isListening else { return }
    guard heldBack == nil else { return holdBack { self.sendUnpaced(message) } }
    let json = message.json
    // A long text is written about eight times as fast as it is diffed.
    guard scheduler.isShared && scheduler.isWorthAThread(cost: json.bulk / 8) else { return write(json.encoded) }
    heldBack = []
    scheduler.background({ json.encoded }, then: sendBeforeThoseHeldBack)
  }

  private func write(_ body: [UInt8]) {
    guard isListening else { return }
    guard heldBack == nil else { return holdBack { self.write(body) } }
    guard !outbox.isOverflowing else {
      log("dropped client \(id): it is over \(Outbox.dropLimit >> 20) MiB behind in reading")
      exitStatus = 1
      return stopOutput(endingInputToo: true)
    }
    trace?.record(body, direction: "out", connection: id)
    outbox.append(body, framing: reader.framing ?? .headers)
    if exchange(&isEager, with: false) { flush?() }
  }

  func traceArrival(_ message: JSON) { trace?.record(message.encoded, direction: "in", connection: id) }

  private func holdBack(_ sending: @escaping () -> Void) { heldBack?.append(sending) }

  private func sendBeforeThoseHeldBack(_ body: [UInt8]) {
    let later = heldBack ?? []
    heldBack = nil
    write(body)
    for sending in later { sending() }
  }
}
