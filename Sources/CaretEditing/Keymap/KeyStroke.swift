/// A key and the modifiers held with it, written as in `shift+ctrl+f`.
package struct KeyStroke: Hashable, Sendable, CustomStringConvertible {
  /// The part of a written key that is wrong.
  package enum Fault: Error, Equatable {
    case unknownModifier(String)
    case unknownKey(String)
  }

  /// In the order in which they are written.
  package static let modifierNames = ["shift", "alt", "ctrl", "cmd"]
  /// Any other key is one character.
  package static let keyNames =
    [
      "left", "right", "up", "down", "home", "end", "pageup", "pagedown", "backspace", "delete", "enter", "tab",
      "space", "escape", "insert",
    ] + (1...24).map { "f\($0)" }

  private static let synonyms = [
    "control": "ctrl", "option": "alt", "opt": "alt", "meta": "alt", "command": "cmd", "super": "cmd",
    "return": "enter", "esc": "escape", "del": "delete", "forwarddelete": "delete", " ": "space", "plus": "+",
    "arrowleft": "left", "arrowright": "right", "arrowup": "up", "arrowdown": "down",
  ]
  /// No key is written in more bytes, so longer input is refused unread.
  private static let longestSpelling = 128

  /// One bit for each of `modifierNames`.
  private var modifiers: UInt8 = 0
  private var key: String

  /// Modifiers come in any order, and case is ignored.
  package init(_ written: String) throws(Fault) {
    guard written.utf8.count <= Self.longestSpelling else { throw .unknownKey(written) }
    var rest = written.utf8[...]
    // A plus sign at the very end is the key.
    while let plus = rest.dropLast().firstIndex(of: UInt8(ascii: "+")) {
      let name = String(decoding: rest[..<plus], as: UTF8.self)
      guard let index = Self.modifierNames.firstIndex(of: Self.canonical(name)) else { throw .unknownModifier(name) }
      modifiers |= 1 << index
      rest = rest[rest.index(after: plus)...]
    }
    let name = String(decoding: rest, as: UTF8.self)
    key = Self.canonical(name)
    guard key.count == 1 || Self.keyNames.contains(key) else { throw .unknownKey(name) }
  }

  package var description: String {
    Self.modifierNames.enumerated().filter { modifiers & 1 << $0.offset != 0 }.map { $0.element + "+" }.joined() + key
  }

  var withShift: KeyStroke {
    var shifted = self
    shifted.modifiers |= 1
    return shifted
  }

  private static func canonical(_ name: String) -> String {
    let lower = name.lowercased()
    return synonyms[lower] ?? lower
  }
}
