/// Bytes that wait for a client to read them.
package struct Outbox {
  /// While more than this waits, the client's own messages wait too.
  package static let pauseLimit = 64 << 20
  /// A client with more than this waiting, besides the message that it is reading, is dropped.
  package static let dropLimit = 128 << 20
  /// Shorter messages are gathered, so that one write carries an answer and its notifications.
  private static let chunkSize = 64 << 10

  private var chunks: [[UInt8]] = []
  /// How much of the first chunk is written.
  private var written = 0
  package private(set) var count = 0

  package init() {}

  package var isEmpty: Bool { count == 0 }
  package var isOverflowing: Bool {
    count > Self.dropLimit && count - (chunks.prefix(2).map(\.count).max() ?? 0) > Self.dropLimit
  }

  package mutating func append(_ body: [UInt8], framing: Framing) {
    let (head, tail) = framing.wrapping(length: body.count)
    append(head)
    append(body)
    append(tail)
  }

  /// Hands out bytes until `write` takes none (nil), all are gone, or `enough` are.
  package mutating func flush<Failure>(
    enough: Int = .max, _ write: (UnsafeRawBufferPointer) throws(Failure) -> Int?
  ) throws(Failure) {
    let before = count
    while before - count < enough, let chunk = chunks.first {
      let taken = try chunk.withUnsafeBufferPointer { [written] bytes throws(Failure) in
        try write(UnsafeRawBufferPointer(rebasing: UnsafeRawBufferPointer(bytes)[written...]))
      }
      guard let taken else { return }
      written += taken
      count -= taken
      guard written == chunk.count else { continue }
      chunks.removeFirst()
      written = 0
    }
  }

  private mutating func append(_ bytes: [UInt8]) {
    guard !bytes.isEmpty else { return }
    count += bytes.count
    if let last = chunks.last?.count, last + bytes.count <= Self.chunkSize {
      chunks[chunks.count - 1] += bytes
    } else {
      chunks.append(bytes)
    }
  }
}
