import CICU

/// A way to write text as bytes, by any name that ICU knows. A conversion is exact or fails: it replaces nothing.
package struct Charset: Hashable, Sendable {
  package enum Fault: Error, Equatable {
    case unknownName
    /// The input is not in the charset that it was said to be in.
    case malformed
    /// The first scalar that the charset cannot hold.
    case unfit(Unicode.Scalar)
  }

  package static let utf8 = Charset("UTF-8")
  /// Neither takes nor writes a byte order mark: U+FEFF is text.
  package static let utf16LittleEndian = Charset("UTF-16LE")
  package static let utf16BigEndian = Charset("UTF-16BE")
  /// Every byte has a meaning: the five that Windows leaves unused are the control characters of their numbers.
  package static let windows1252 = Charset("Windows-1252")

  package let name: String

  package init(_ name: String) { self.name = name }

  package var isKnown: Bool { (try? decode([])) != nil }

  /// From this charset to UTF-8.
  package func decode(_ bytes: ArraySlice<UInt8>) throws(Fault) -> [UInt8] { try convert(bytes, to: .utf8) }

  /// From UTF-8 to this charset.
  package func encode(_ text: ArraySlice<UInt8>) throws(Fault) -> [UInt8] { try Self.utf8.convert(text, to: self) }

  private func convert(_ input: ArraySlice<UInt8>, to target: Charset) throws(Fault) -> [UInt8] {
    // Enough for most texts. The others are converted again.
    var capacity = 2 * input.count + 16
    while true {
      var result = CaretConversion()
      let output = [UInt8](unsafeUninitializedCapacity: capacity) { room, count in
        result = input.withUnsafeBufferPointer {
          caret_convert(name, target.name, $0.baseAddress, $0.count, room.baseAddress, capacity)
        }
        count = result.count
      }
      switch result.outcome {
      case .done: return output
      case .needsRoom: capacity *= 2
      case .unknownName: throw .unknownName
      case .malformed: throw .malformed
      case .unfit: throw Unicode.Scalar(result.unfit).map(Fault.unfit) ?? .malformed
      }
    }
  }
}
