#include "caret_cancellation.h"

static _Thread_local const bool *heeded;

void caret_cancellation_request(bool *flag) { __atomic_store_n(flag, true, __ATOMIC_RELAXED); }

void caret_cancellation_heed(const bool *flag) { heeded = flag; }

bool caret_cancellation_is_requested(void) { return heeded && __atomic_load_n(heeded, __ATOMIC_RELAXED); }
