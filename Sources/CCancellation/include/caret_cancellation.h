// A flag that one thread raises and another, which is at work, looks at. Swift has no thread-local variables.
#ifndef CARET_CANCELLATION_H
#define CARET_CANCELLATION_H

#include <stdbool.h>

void caret_cancellation_request(bool *flag);

// Makes `flag` the calling thread's own. Null ends that.
void caret_cancellation_heed(const bool *flag);

// Whether the calling thread's flag is raised.
bool caret_cancellation_is_requested(void);

#endif
