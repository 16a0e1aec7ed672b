// Linux's calls that Swift's Glibc module hides. Each gives -1 and sets errno when it fails.
#ifndef CARET_LINUX_H
#define CARET_LINUX_H

#include <stdbool.h>
#include <stddef.h>

// Swaps two files in one step.
int caret_exchange(const char *path, const char *other);

// Renames, unless something has the new name.
int caret_rename_to_free_name(const char *path, const char *new_path);

// A descriptor that only refers to the file, and neither reads nor writes it.
int caret_open_reference(const char *path);

// Takes a read lease, or a write lease if `exclusive`. Closing gives it up. Nobody's opening sends a fatal signal.
int caret_take_lease(int descriptor, bool exclusive);
int caret_end_lease(int descriptor);

// As listxattr, getxattr, fsetxattr and fremovexattr.
long caret_list_attributes(const char *path, char *names, size_t capacity);
long caret_get_attribute(const char *path, const char *name, void *value, size_t capacity);
int caret_set_attribute(int descriptor, const char *name, const void *value, size_t length);
int caret_remove_attribute(int descriptor, const char *name);

// As write and read on a Unix socket, with two descriptors. Both of `pair` are -1 if none came.
long caret_send_pair(int socket, const void *bytes, size_t count, int first, int second);
long caret_receive_pair(int socket, void *room, size_t capacity, int pair[2]);

// Settings of glibc's allocator, and malloc_trim.
void caret_heap_keep_freed_memory(void);
void caret_heap_return_freed_memory(void);
void caret_heap_trim(void);

// memmem: null if `part` is not in `text`.
const void *caret_find(const void *text, size_t length, const void *part, size_t count);

#endif
