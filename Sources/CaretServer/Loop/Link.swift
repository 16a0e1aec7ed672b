import CaretSystem

/// The descriptors of one connection, and the moving of its bytes.
final class Link {
  /// After this many bytes to one client, the others get their turn.
  private static let mostWritten = 1 << 20

  let connection: Connection
  private var input: Descriptor
  private var output: Descriptor
  /// The socket of a client that has handed over other descriptors, for as long as its process lives.
  private var lifeline: Descriptor?
  private var mayHandOver: Bool
  /// Set once that process has gone. What is in the pipe still counts, and nothing more is waited for.
  private var isOrphan = false
  /// Its places in the wait list.
  private var entries: (input: Int, lifeline: Int?) = (0, nil)

  init(_ connection: Connection, input: Descriptor, output: Descriptor) {
    self.connection = connection
    self.input = input
    self.output = output
    mayHandOver = input.number == output.number
    // The loop meets any fault again at its own flush.
    connection.flush = { [weak self] in try? self?.flush() }
  }

  var hasWork: Bool { connection.hasWork || (isOrphan && connection.wantsInput) }

  /// One entry a descriptor, since the system refuses more entries than the process may have descriptors.
  func enter(in list: inout WaitList) {
    let hasOutput = !connection.outbox.isEmpty
    let isOne = input.number == output.number
    entries.input = list.add(input, reading: connection.wantsInput, writing: isOne && hasOutput)
    if !isOne { list.add(output, writing: hasOutput) }
    entries.lifeline = lifeline.map { list.add($0, reading: true) }
  }

  func read(after list: WaitList) {
    if entries.lifeline.map(list.canRead) == true {
      lifeline.take()?.close()
      isOrphan = true
      connection.stopOutput(endingInputToo: false)
    }
    guard connection.wantsInput && (isOrphan || list.canRead(entries.input)) else { return }
    var count: Int?
    connection.reader.fill { room in
      do { count = try read(into: room) } catch { count = 0 }
      return count ?? 0
    }
    connection.received(isLast: count == 0 || (count == nil && isOrphan))
  }

  func flush() throws(SystemError) {
    guard !connection.outbox.isEmpty else { return }
    try connection.outbox.flush(enough: Self.mostWritten, output.write)
  }

  func close() {
    input.close()
    if output.number != input.number { output.close() }
    lifeline?.close()
  }

  private func read(into room: UnsafeMutableRawBufferPointer) throws(SystemError) -> Int? {
    guard exchange(&mayHandOver, with: false) else { return try input.read(into: room) }
    let (count, taken) = try Handover.read(from: input, into: room)
    guard let taken else { return count }
    lifeline = input
    input = taken.input
    output = taken.output
    return nil
  }
}
