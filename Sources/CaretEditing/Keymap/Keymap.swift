/// One view's changes to the keys of its profile. They hold in whichever profile the view has.
///
/// Keys cannot both run a command and begin a longer sequence. Of two bindings that would need that, the later stands.
package struct Keymap: Sendable {
  /// The most keys that one view may rebind.
  package static let limit = 10_000

  /// What one sequence is bound to, and the longer ones that it begins.
  struct Tree: Sendable {
    var command: Command?
    /// Whether it was bound or unbound, which hides all that the profile has from here on.
    var isSet = false
    var next: [KeyStroke: Tree] = [:]

    private var setCount: Int { next.values.reduce(isSet ? 1 : 0) { $0 + $1.setCount } }

    /// Returns how many more sequences are set.
    @discardableResult
    mutating func bind(_ keys: ArraySlice<KeyStroke>, to bound: Command?) -> Int {
      guard let key = keys.first else {
        defer { self = Tree(command: bound, isSet: true) }
        return 1 - setCount
      }
      if bound != nil { command = nil }
      return next[key, default: Tree()].bind(keys.dropFirst(), to: bound)
    }
  }

  /// One sequence in both trees.
  private struct Place {
    var changed: Tree?
    var standard: Tree?

    subscript(key: KeyStroke) -> Place {
      let changed = changed?.next[key]
      return Place(changed: changed, standard: changed?.isSet == true ? nil : standard?.next[key])
    }

    var keys: [KeyStroke] { [changed, standard].compactMap { $0 }.flatMap(\.next.keys) }
    var isPrefix: Bool { keys.contains { self[$0].isPrefix || self[$0].command != nil } }
    var command: Command? { changed?.command ?? (standard?.command).flatMap { isPrefix ? nil : $0 } }
  }

  private var changes = Tree()
  package private(set) var changeCount = 0

  package init() {}

  package func command(for key: KeyStroke, in profile: Profile) -> Command? {
    command(for: KeySequence(key), in: profile)
  }

  /// For keys that begin a longer sequence, a command that waits for the next.
  package func command(for sequence: KeySequence, in profile: Profile) -> Command? {
    let place = sequence.keys.reduce(Place(changed: changes, standard: Self.standard(profile))) { $0[$1] }
    return place.command ?? (place.isPrefix ? Command(name: "awaitKey", action: .awaitKey(after: sequence.keys)) : nil)
  }

  package mutating func bind(_ key: KeyStroke, to command: Command?) { bind(KeySequence(key), to: command) }

  /// Nil unbinds the sequence, and all that it begins.
  package mutating func bind(_ sequence: KeySequence, to command: Command?) {
    changeCount += changes.bind(sequence.keys[...], to: command)
  }

  /// Every bound sequence, sorted by its spelling.
  package func bindings(in profile: Profile) -> [(key: String, command: Command)] {
    func list(_ place: Place, after earlier: [KeyStroke]) -> [(key: String, command: Command)] {
      Set(place.keys).flatMap { key in
        place[key].command.map { [(KeySequence(key, after: earlier).description, $0)] }
          ?? list(place[key], after: earlier + [key])
      }
    }
    return list(Place(changed: changes, standard: Self.standard(profile)), after: []).sorted { $0.key < $1.key }
  }
}
