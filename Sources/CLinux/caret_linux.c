#define _GNU_SOURCE
#include "caret_linux.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/xattr.h>

const void *caret_find(const void *text, size_t length, const void *part, size_t count) {
  return memmem(text, length, part, count);
}

int caret_exchange(const char *path, const char *other) {
  return renameat2(AT_FDCWD, path, AT_FDCWD, other, RENAME_EXCHANGE);
}

int caret_rename_to_free_name(const char *path, const char *new_path) {
  return renameat2(AT_FDCWD, path, AT_FDCWD, new_path, RENAME_NOREPLACE);
}

int caret_open_reference(const char *path) { return open(path, O_PATH | O_CLOEXEC); }

int caret_take_lease(int descriptor, bool exclusive) {
  // The usual signal, SIGIO, would end the process. This one is ignored.
  if (fcntl(descriptor, F_SETSIG, SIGURG) != 0) return -1;
  return fcntl(descriptor, F_SETLEASE, exclusive ? F_WRLCK : F_RDLCK);
}

int caret_end_lease(int descriptor) { return fcntl(descriptor, F_SETLEASE, F_UNLCK); }

long caret_list_attributes(const char *path, char *names, size_t capacity) { return listxattr(path, names, capacity); }

long caret_get_attribute(const char *path, const char *name, void *value, size_t capacity) {
  return getxattr(path, name, value, capacity);
}

int caret_set_attribute(int descriptor, const char *name, const void *value, size_t length) {
  return fsetxattr(descriptor, name, value, length, 0);
}

int caret_remove_attribute(int descriptor, const char *name) { return fremovexattr(descriptor, name); }
