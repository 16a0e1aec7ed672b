/// The version of the daemon and of its own clients, which they tell each other in `initialize`.
package let caretdVersion = "0.3.0"

/// Whether a daemon of that version is older than this program.
package func isOlderThanThis(_ version: String) -> Bool {
  let numbers = { (version: String) in version.split(separator: ".").compactMap { Int($0) } }
  return numbers(version).lexicographicallyPrecedes(numbers(caretdVersion))
}
