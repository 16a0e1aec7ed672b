import Glibc

/// A failed system call, or a like fault, in words for a person.
package struct SystemError: Error, CustomStringConvertible, Sendable {
  package let description: String
  /// The `errno`, or 0.
  package let code: Int32

  /// "cannot `action`: " and the system's reason.
  init(_ action: @autoclosure () -> String, code: Int32 = errno) {
    description = "cannot \(action()): \(Self.reason(for: code))"
    self.code = code
  }

  package init(message: String) {
    description = message
    code = 0
  }

  /// The system's words for an `errno`.
  package static func reason(for code: Int32) -> String { String(cString: strerror(code)) }

  /// A folder stands where `action` needs a file.
  package static func isFolder(_ action: String) -> SystemError { SystemError(action, code: EISDIR) }

  /// The same reason, as the failure of the larger `action` that the call was part of.
  package func reworded(as action: String) -> SystemError { code == 0 ? self : SystemError(action, code: code) }

  /// The name that was asked for is not in its folder, or a folder on the way is missing.
  package var isNoSuchName: Bool { code == ENOENT }

  /// The same, or a file stands where a folder on the way should be.
  package var isMissingFile: Bool { code == ENOENT || code == ENOTDIR }

  /// The user may not do that here, or nobody may.
  package var isRefusal: Bool { code == EACCES || code == EPERM || code == EROFS }

  /// Another program holds a lease on the file, and has now been asked to give it up.
  package var isLeased: Bool { code == EWOULDBLOCK }

  /// The disk is full, or the user may have no more watches.
  package var isOutOfRoom: Bool { code == ENOSPC }

  /// Nobody is at the other end of the pipe or socket any more.
  package var isPeerGone: Bool { code == EPIPE || code == ECONNRESET }

  /// A rename failed because something is mounted on the name.
  package var isMountPoint: Bool { code == EBUSY || code == EXDEV }
}

/// Throws unless a call that gives 0 or -1 succeeded.
func check(_ result: Int32, orFailTo action: @autoclosure () -> String) throws(SystemError) {
  guard result == 0 else { throw SystemError(action()) }
}
