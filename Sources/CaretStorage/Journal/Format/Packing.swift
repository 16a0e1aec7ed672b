import CZstd
import CaretText

/// Texts and edits as the journal stores them: each is one zstd frame with a checksum. Unpacking trusts nothing.
///
/// An edit is three numbers, then its text: the bytes kept since the edit before, those removed, and those inserted.
/// A number takes seven bits a byte, lowest first, with the top bit set on all bytes but the last.
package enum Packing {
  /// The fastest, since keys wait while a snapshot is packed.
  private static let level: Int32 = 1
  /// No edits of a document take more bytes.
  private static let mostUnpacked = 4 * documentSizeLimit

  package static func pack(_ text: Rope) throws(JournalError) -> [UInt8] { try compress(text.bytes) }

  package static func text(from packed: [UInt8]) throws(JournalError) -> Rope {
    let bytes = try decompress(packed)[...]
    guard bytes.count <= documentSizeLimit, bytes.isUTF8 else { throw .corrupt("a stored text is no document") }
    return Rope(bytes)
  }

  package static func pack(_ edits: EditList) throws(JournalError) -> [UInt8] {
    var bytes: [UInt8] = []
    var end = 0
    edits.forEachEdit { range, text in
      for number in [range.lowerBound - end, range.count, text.count] { append(number, to: &bytes) }
      bytes += text
      end = range.upperBound
    }
    return try compress(bytes)
  }

  /// Edits that are safe to apply to `text`.
  package static func edits(from packed: [UInt8], of text: Rope) throws(JournalError) -> EditList {
    let misfit = JournalError.corrupt("a stored edit does not fit its text")
    var rest = try decompress(packed)[...]
    var edits = EditList()
    var end = 0
    while !rest.isEmpty {
      guard let kept = number(from: &rest), let removed = number(from: &rest), let inserted = number(from: &rest)
      else { throw misfit }
      let range = end + kept..<end + kept + removed
      guard text.holds(range), inserted <= rest.count, rest.prefix(inserted).isUTF8 else { throw misfit }
      edits.append(range, text: rest.prefix(inserted))
      rest.removeFirst(inserted)
      end = range.upperBound
    }
    guard text.count + edits.growth <= documentSizeLimit else { throw misfit }
    return edits
  }

  package static func compress(_ bytes: [UInt8]) throws(JournalError) -> [UInt8] {
    guard let context = ZSTD_createCCtx() else { throw .failed("out of memory") }
    defer { ZSTD_freeCCtx(context) }
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level)
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1)
    return try output(upTo: ZSTD_compressBound(bytes.count)) { ZSTD_compress2(context, $0, $1, bytes, bytes.count) }
  }

  static func decompress(_ packed: [UInt8]) throws(JournalError) -> [UInt8] {
    // What stands for an unknown size is larger still.
    let size = ZSTD_getFrameContentSize(packed, packed.count)
    guard size <= mostUnpacked else { throw .corrupt("a stored text has no zstd header") }
    return try output(upTo: Int(size)) { ZSTD_decompress($0, $1, packed, packed.count) }
  }

  private static func output(upTo capacity: Int, of call: (UnsafeMutableRawPointer?, Int) -> Int) throws(JournalError)
    -> [UInt8]
  {
    var status = 0
    // With no capacity, this would write to the one empty array that all threads share.
    let bytes = [UInt8](unsafeUninitializedCapacity: max(1, capacity)) { room, count in
      status = call(room.baseAddress, capacity)
      count = ZSTD_isError(status) == 0 ? status : 0
    }
    guard ZSTD_isError(status) == 0 else { throw .corrupt(String(cString: ZSTD_getErrorName(status))) }
    return bytes
  }

  private static func append(_ number: Int, to bytes: inout [UInt8]) {
    var rest = number
    while rest >= 0x80 {
      bytes.append(UInt8(rest & 0x7F) | 0x80)
      rest >>= 7
    }
    bytes.append(UInt8(rest))
  }

  /// Nil if it is cut short, or longer than any in a document.
  private static func number(from bytes: inout ArraySlice<UInt8>) -> Int? {
    var number = 0
    for shift in stride(from: 0, through: 28, by: 7) {
      guard let byte = bytes.popFirst() else { return nil }
      number |= Int(byte & 0x7F) << shift
      if byte < 0x80 { return number }
    }
    return nil
  }
}

extension Rope {
  /// Whether `range` lies in the text and splits no scalar.
  func holds(_ range: Range<Int>) -> Bool {
    scalarStart(at: range.lowerBound) == range.lowerBound && scalarStart(at: range.upperBound) == range.upperBound
  }
}
