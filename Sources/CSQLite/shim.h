#include <sqlite3.h>

// Swift can call neither a variadic function nor a macro that casts.

static inline int caret_sqlite_checkpoint_on_close(sqlite3 *database, int isOn) {
  return sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !isOn, (int *)0);
}

static inline sqlite3_destructor_type caret_sqlite_copying(void) { return SQLITE_TRANSIENT; }

// These use SQLite's own descriptor of the database file, since closing another would end its locks.

static inline sqlite3_file *caret_sqlite_file(sqlite3 *database) {
  sqlite3_file *file = 0;
  sqlite3_file_control(database, "main", SQLITE_FCNTL_FILE_POINTER, &file);
  return file;
}

static inline int caret_sqlite_read(sqlite3 *database, void *bytes, int count, sqlite3_int64 offset) {
  sqlite3_file *file = caret_sqlite_file(database);
  return file->pMethods->xRead(file, bytes, count, offset);
}

static inline int caret_sqlite_write(sqlite3 *database, const void *bytes, int count, sqlite3_int64 offset) {
  sqlite3_file *file = caret_sqlite_file(database);
  return file->pMethods->xWrite(file, bytes, count, offset);
}

static inline int caret_sqlite_sync(sqlite3 *database) {
  sqlite3_file *file = caret_sqlite_file(database);
  return file->pMethods->xSync(file, SQLITE_SYNC_NORMAL);
}
