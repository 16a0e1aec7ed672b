/// The version of the daemon and of its own clients, which they tell each other in `initialize`.
package let caretdVersion = "0.3.0"
