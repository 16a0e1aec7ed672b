#include <sqlite3.h>

// Swift can call neither a variadic function nor a macro that casts.

static inline int caret_sqlite_checkpoint_on_close(sqlite3 *database, int isOn) {
  return sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !isOn, (int *)0);
}

static inline sqlite3_destructor_type caret_sqlite_copying(void) { return SQLITE_TRANSIENT; }
