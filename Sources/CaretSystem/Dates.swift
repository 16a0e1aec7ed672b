import Glibc

/// Dates, as milliseconds since 1970.
package enum Dates {
  package static let minute = 60_000
  package static let hour = 60 * minute
  package static let day = 24 * hour

  package static var now: Int { Threads.date }

  /// Such as "2031-05-04 17:03:59", in the user's time zone.
  package static func localTime(_ date: Int) -> String {
    var seconds = date / 1000
    var parts = tm()
    localtime_r(&seconds, &parts)
    return String(unsafeUninitializedCapacity: 64) { room in
      room.withMemoryRebound(to: CChar.self) { room in room.baseAddress.map { strftime($0, 64, "%F %T", &parts) } ?? 0 }
    }
  }
}
