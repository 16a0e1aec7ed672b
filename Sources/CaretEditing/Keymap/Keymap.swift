/// One view's changes to the keys of its profile. They hold in whichever profile the view has.
package struct Keymap: Sendable {
  /// The most keys that one view may rebind.
  package static let limit = 10_000

  /// Nil for a key that was unbound.
  private var changes: [KeyStroke: Command?] = [:]

  package init() {}

  package var changeCount: Int { changes.count }

  package func command(for key: KeyStroke, in profile: Profile) -> Command? {
    changes[key] ?? Self.standard(profile)[key]
  }

  /// Nil unbinds the key.
  package mutating func bind(_ key: KeyStroke, to command: Command?) { changes[key] = .some(command) }

  /// Every bound key, sorted by its spelling.
  package func bindings(in profile: Profile) -> [(key: String, command: Command)] {
    var all = Self.standard(profile)
    for (key, command) in changes { all[key] = command }
    return all.map { ($0.key.description, $0.value) }.sorted { $0.key < $1.key }
  }
}
