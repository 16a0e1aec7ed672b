import CaretClient
import CaretSystem

/// The program that `caretd filter` pipes a text through.
enum Formatter {
  /// Runs `command` on `input`, and gives what it printed. Throws unless it succeeds.
  static func output(of command: [Argument], input: ArraySlice<UInt8>) throws -> [UInt8] {
    let feed = try Descriptor.makePipe()
    let drain = try Descriptor.makePipe()
    let child = try Subprocess(
      command[0], arguments: Array(command.dropFirst()), streams: .shared(input: feed.reading, output: drain.writing))
    feed.reading.close()
    drain.writing.close()
    defer { drain.reading.close() }
    do {
      let output = try exchange(input, through: feed.writing, for: drain.reading)
      if let fault = child.wait() { throw Failure(fault) }
      return output
    } catch {
      child.stop()
      throw error
    }
  }

  /// Writes and reads by turns, since a filter may print before it has read everything. Closes `feed`.
  private static func exchange(_ input: ArraySlice<UInt8>, through feed: Descriptor, for drain: Descriptor)
    throws -> [UInt8]
  {
    var unsent = input
    var output: [UInt8] = []
    var isDraining = true
    Signals.ignoreFailedWrites()
    feed.setBlocking(false)
    do {
      defer { feed.close() }
      while !unsent.isEmpty {
        let ready = try Descriptor.wait(toRead: isDraining ? drain : nil, toWrite: feed)
        if ready.canRead { isDraining = try drain.read(appendingTo: &output) }
        if ready.canWrite, try !feed.writeSome(of: &unsent) { break }
      }
    }
    while isDraining { isDraining = try drain.read(appendingTo: &output) }
    return output
  }
}
