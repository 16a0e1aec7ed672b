/// Keys that are pressed one after another, written as in `ctrl+x h`. A single key is a sequence of one.
package struct KeySequence: Hashable, Sendable, CustomStringConvertible {
  /// The most keys in a sequence.
  package static let limit = 8

  /// Never empty.
  package let keys: [KeyStroke]

  package init(_ key: KeyStroke, after earlier: [KeyStroke] = []) { keys = earlier + [key] }

  package init(_ written: String) throws(KeyStroke.Fault) {
    // A space may also be the key itself, as in `ctrl+ `.
    let parts = written.utf8.split(separator: UInt8(ascii: " "), maxSplits: Self.limit)
    guard parts.count <= Self.limit else { throw .tooManyKeys }
    let spellings = parts.count > 1 ? parts.map { String(decoding: $0, as: UTF8.self) } : [written]
    keys = try spellings.map(KeyStroke.init)
  }

  package var description: String { keys.map(\.description).joined(separator: " ") }

  /// With shift held for the last key.
  var withShift: KeySequence { KeySequence(keys[keys.count - 1].withShift, after: keys.dropLast()) }
}
