import CaretRPC

extension FrameReader {
  /// One read of up to `limit` bytes, which it takes off the front of `rest`.
  package mutating func feed(from rest: inout ArraySlice<UInt8>, limit: Int = .max) {
    fill { room in
      let part = rest.prefix(min(limit, room.count))
      room.copyBytes(from: part)
      rest.removeFirst(part.count)
      return part.count
    }
  }
}
