#include "caret_linux.h"

#include <limits.h>
#include <malloc.h>

void caret_heap_keep_freed_memory(void) {
  // malloc_trim leaves the free end of any heap but the first.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
}

// Left to itself, glibc raises both limits after the first long block, and then keeps up to 64 MiB in each heap.
void caret_heap_return_freed_memory(void) {
  // A file below this size is read again and again without fresh pages.
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
  // Only free() shortens a thread's heap. A small block that waits in a fast bin at its end would keep it all.
  mallopt(M_MXFAST, 0);
}

void caret_heap_trim(void) { malloc_trim(0); }
