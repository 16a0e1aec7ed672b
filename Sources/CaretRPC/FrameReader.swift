/// Cuts a stream of bytes into messages. The stream's first byte that is not blank decides the framing.
package struct FrameReader: Sendable {
  private enum State {
    /// Between messages, or inside a block of headers.
    case reading
    /// A long body, which is read straight into an array of its own.
    case body(filled: Int)
    /// The rest of an oversized message, which is not stored.
    case skippingBytes(Int)
    case skippingLine
  }

  private static let readSize = 64 << 10
  /// Room for a line grows by this factor, so that no more than a sixteenth of the limit is ever copied.
  private static let growth = 16
  /// A longer header line is an error, and is skipped.
  private static let headerLimit = 8 << 10

  /// Nil until a byte has arrived.
  package private(set) var framing: Framing?
  private let limit: Int
  private var state = State.reading
  private var buffer: [UInt8] = []
  private var unread = 0..<0
  /// How many of the unread bytes are known to hold no line feed.
  private var scanned = 0
  private var body: [UInt8] = []
  /// Nil outside a block of headers; inside one, the length that it has announced so far.
  private var announced: Int??
  private var hasEnded = false

  /// Give `framing` where a protocol allows only one.
  package init(limit: Int = Framing.messageLimit, framing: Framing? = nil) {
    self.limit = limit
    self.framing = framing
  }

  /// Lends `read` some room, and takes the count of bytes that it put there. Call `next` until nil in between.
  package mutating func fill(_ read: (UnsafeMutableRawBufferPointer) throws -> Int) rethrows {
    if case .body(let filled) = state, filled < body.count {
      state = .body(filled: filled + (try Self.lend(&body, from: filled, to: read)))
      return
    }
    makeRoom()
    unread = unread.lowerBound..<unread.upperBound + (try Self.lend(&buffer, from: unread.upperBound, to: read))
  }

  /// No more bytes will come, so a last line needs no line end.
  package mutating func end() { hasEnded = true }

  /// The next body or fault; nil if more bytes are needed.
  package mutating func next() -> Result<[UInt8], RPCError>? {
    while true {
      switch state {
      case .body(let filled):
        guard filled == body.count || hasEnded else { return nil }
        state = .reading
        defer { body = [] }
        return filled == body.count ? .success(body) : .failure(.parseError("the input ended inside a message"))
      case .skippingBytes(let count):
        let skipped = min(count, unread.count)
        unread.removeFirst(skipped)
        state = skipped == count ? .reading : .skippingBytes(count - skipped)
        if skipped < count { return nil }
      case .skippingLine:
        guard nextLine() != nil else {
          unread = 0..<0
          scanned = 0
          return nil
        }
        state = .reading
      case .reading:
        guard let line = nextLine() else { return unfinishedLine() }
        if let frame = framing == .lines ? frame(ofLine: line) : frame(afterHeader: line) { return frame }
      }
    }
  }

  /// The next line without its end.
  private mutating func nextLine() -> Range<Int>? {
    if framing == nil, let first = buffer[unread].first(where: { $0 > 0x20 }) {
      framing = first == UInt8(ascii: "{") || first == UInt8(ascii: "[") ? .lines : .headers
    }
    let start = unread.lowerBound
    guard let end = buffer[start + scanned..<unread.upperBound].firstIndex(of: 0x0A) else {
      scanned = hasEnded ? 0 : unread.count
      guard hasEnded && !unread.isEmpty else { return nil }
      defer { unread = 0..<0 }
      return unread
    }
    unread = end + 1..<unread.upperBound
    scanned = 0
    return start..<end
  }

  private mutating func unfinishedLine() -> Result<[UInt8], RPCError>? {
    if hasEnded && announced != nil {
      announced = nil
      return .failure(.parseError("the input ended inside a header"))
    }
    guard unread.count > (framing == .lines ? limit : Self.headerLimit) else { return nil }
    state = .skippingLine
    announced = nil
    return .failure(framing == .lines ? tooLarge : .invalidRequest("a header is over \(Self.headerLimit) bytes long"))
  }

  private mutating func frame(ofLine line: Range<Int>) -> Result<[UInt8], RPCError>? {
    if buffer[line].allSatisfy({ $0 <= 0x20 }) { return nil }
    guard line.count <= limit else { return .failure(tooLarge) }
    guard line.lowerBound == 0 && line.count > max(Self.readSize, unread.count) else {
      return .success(Array(buffer[line]))
    }
    // A long line takes the buffer with it.
    var whole = moveUnread(toBufferOf: unread.count + Self.readSize)
    whole.removeLast(whole.count - line.count)
    return .success(whole)
  }

  private mutating func frame(afterHeader line: Range<Int>) -> Result<[UInt8], RPCError>? {
    guard buffer[line].allSatisfy({ $0 <= 0x20 }) else {
      announced = .some(Self.contentLength(in: buffer[line]) ?? announced ?? nil)
      return nil
    }
    guard let block = announced else { return nil }
    announced = nil
    guard let length = block else { return .failure(.invalidRequest("the header has no valid Content-Length")) }
    guard length <= limit else {
      state = .skippingBytes(length)
      return .failure(tooLarge)
    }
    let arrived = unread.prefix(length)
    unread.removeFirst(arrived.count)
    if arrived.count == length { return .success(Array(buffer[arrived])) }
    body = Self.uninitialized(length)
    body.replaceSubrange(0..<arrived.count, with: buffer[arrived])
    state = .body(filled: arrived.count)
    return nil
  }

  /// The name may follow stray bytes, as it does after a message whose length was wrong.
  private static func contentLength(in line: ArraySlice<UInt8>) -> Int? {
    let name = "content-length".utf8
    guard let colon = line.lastIndex(of: UInt8(ascii: ":")),
      line[..<colon].suffix(name.count).elementsEqual(name, by: { $0 | 0x20 == $1 })
    else { return nil }
    let value = line[(colon + 1)...].drop { $0 <= 0x20 }
    let digits = value.prefix { (0x30...0x39).contains($0) }
    guard !digits.isEmpty, value[digits.endIndex...].allSatisfy({ $0 <= 0x20 }) else { return nil }
    return digits.reduce(0) { min($0 * 10 + Int($1 & 0xF), Int.max / 16) }
  }

  private var tooLarge: RPCError { .invalidRequest("the message is over the limit of \(limit) bytes") }

  private mutating func makeRoom() {
    if unread.isEmpty && buffer.count == Self.readSize { unread = 0..<0 }
    guard unread.isEmpty ? buffer.count != Self.readSize : unread.upperBound == buffer.count else { return }
    let most = max(limit, unread.count) + Self.readSize
    let size = unread.count * Self.growth >= limit ? most : unread.count * Self.growth
    moveUnread(toBufferOf: max(Self.readSize, size))
  }

  /// Gives the old buffer.
  @discardableResult private mutating func moveUnread(toBufferOf size: Int) -> [UInt8] {
    var fresh = Self.uninitialized(size)
    fresh.replaceSubrange(0..<unread.count, with: buffer[unread])
    unread = 0..<unread.count
    return exchange(&buffer, with: fresh)
  }

  /// Pages that no byte has arrived for stay untouched, so announcing a long message costs no memory.
  private static func uninitialized(_ count: Int) -> [UInt8] {
    Array(unsafeUninitializedCapacity: count) { _, initialized in initialized = count }
  }

  private static func lend(
    _ bytes: inout [UInt8], from start: Int, to read: (UnsafeMutableRawBufferPointer) throws -> Int
  ) rethrows -> Int {
    try bytes.withUnsafeMutableBytes { try read(UnsafeMutableRawBufferPointer(rebasing: $0[start...])) }
  }
}
