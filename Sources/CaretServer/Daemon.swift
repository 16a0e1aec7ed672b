package enum Daemon {
  package static let version = "0.1.0"
}
