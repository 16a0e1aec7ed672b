import CLinux
import Glibc

/// `caretd connect` hands its stdin and stdout to the daemon, so that a keystroke need not wake a third process.
///
///     editor ⇄ pipes ⇄ daemon        The socket then only tells each of the two that the other has gone.
///     connect ⇄ socket ⇄ ╯
///
/// They go with a message that any daemon refuses, so one that has not taken them answers too.
package enum Handover {
  private static let offer = Array("{}\n".utf8)
  private static let acceptance: [UInt8] = [0x06]

  /// Whether the daemon took both. If not, that connection is of no further use.
  package static func offer(input: Descriptor, output: Descriptor, to daemon: Descriptor) -> Bool {
    guard caret_send_pair(daemon.number, offer, offer.count, input.number, output.number) == offer.count else {
      return false
    }
    return (try? daemon.read(upTo: 1)) == acceptance
  }

  /// Reads a client's first bytes as `Descriptor.read` does, or else takes the descriptors that it offers.
  package static func read(from client: Descriptor, into room: UnsafeMutableRawBufferPointer) throws(SystemError)
    -> (count: Int?, taken: (input: Descriptor, output: Descriptor)?)
  {
    var pair: [Int32] = [-1, -1]
    let count = try Descriptor.transfer("read") {
      caret_receive_pair(client.number, room.baseAddress, room.count, &pair)
    }
    guard pair[1] >= 0 else { return (count, nil) }
    let input = try Descriptor(pair[0], orFailTo: "read")
    let output = try Descriptor(pair[1], orFailTo: "write")
    input.setBlocking(false)
    output.setBlocking(false)
    try? client.writeAll(acceptance)
    return (nil, (input, output))
  }
}

extension Descriptor {
  /// Whether it is a pipe or a socket: a terminal's mode is shared with the shell, and a file may block all the same.
  package var isStream: Bool {
    var status = stat()
    return fstat(number, &status) == 0 && [S_IFIFO, S_IFSOCK].contains(status.st_mode & S_IFMT)
  }
}
