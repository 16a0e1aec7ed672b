/// A key and the modifiers held with it, written as in `shift+ctrl+f`.
package struct KeyStroke: Hashable, Sendable, CustomStringConvertible {
  /// The part of a written key that is wrong.
  package enum Fault: Error, Equatable {
    case unknownModifier(String)
    case unknownKey(String)
    /// More than `KeySequence.limit`.
    case tooManyKeys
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
  /// Whether a letter was written as a capital. It is the same key, and types another text.
  private var isCapital = false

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
    isCapital = key.count == 1 && name.count == 1 && key != name
    guard key.count == 1 || Self.keyNames.contains(key) else { throw .unknownKey(name) }
  }

  /// The key that types `text`; nil unless that is one character.
  init?(typing text: ArraySlice<UInt8>) {
    guard text.count <= Self.longestSpelling, case let string = String(decoding: text, as: UTF8.self), string.count == 1
    else { return nil }
    key = string.first?.isNewline == true ? "enter" : string == "\t" ? "tab" : Self.canonical(string)
    if string != string.lowercased() { modifiers = 1 }
  }

  package static func == (a: KeyStroke, b: KeyStroke) -> Bool { a.modifiers == b.modifiers && a.key == b.key }

  package func hash(into hasher: inout Hasher) {
    hasher.combine(modifiers)
    hasher.combine(key)
  }

  /// Whether it types a character, with or without shift.
  var isPrinting: Bool { modifiers <= 1 && (key.count == 1 || key == "space") }

  /// What it types. Nil for shift with a digit or a sign, which depends on the keyboard.
  var text: String? {
    guard isPrinting else { return description == "ctrl+j" ? "\n" : nil }
    if key == "space" { return " " }
    if modifiers == 0 && !isCapital { return key }
    return key.uppercased() == key ? nil : key.uppercased()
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
