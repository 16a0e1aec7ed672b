import CLinux

/// How the C library's allocator deals with the system.
package enum Heap {
  /// For one client: freed memory is used again until the next `trim`, since fresh pages cost more than a diff does.
  package static func favourSpeed() { caret_heap_keep_freed_memory() }

  /// For many: long blocks go back at once, and threads keep heaps of their own, so that none waits for another's.
  package static func favourSharing() { caret_heap_return_freed_memory() }

  /// Gives the system all pages that hold nothing.
  package static func trim() { caret_heap_trim() }
}
