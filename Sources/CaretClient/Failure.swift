import CaretRPC

/// The statuses are those of diff and grep.
package enum ExitStatus {
  package static let success: Int32 = 0
  /// A merge had a conflict, or a script did not get what it expected.
  package static let mismatch: Int32 = 1
  package static let failure: Int32 = 2
}

/// Why a command stops, as its user reads it.
package struct Failure: Error, CustomStringConvertible {
  package var message: String
  package var status: Int32

  package init(_ message: String, status: Int32 = ExitStatus.failure) {
    self.message = message
    self.status = status
  }

  package init(_ error: any Error) { self = error as? Failure ?? Failure((error as? RPCError)?.message ?? "\(error)") }

  package var description: String { message }

  /// Runs `body`, and puts `place` before the message of whatever it throws.
  package static func naming<Value>(_ place: String, _ body: () throws -> Value) throws(Failure) -> Value {
    do {
      return try body()
    } catch {
      let failure = Failure(error)
      throw Failure("\(place): \(failure.message)", status: failure.status)
    }
  }
}
