// ICU's regular expressions, over a text that is read a window at a time. Positions count UTF-16 units.
#ifndef CARET_REGEX_H
#define CARET_REGEX_H

#include "caret_icu.h"

// The most bytes in a window.
enum { CaretRegexWindow = 2048 };

typedef struct {
  void *context;
  int64_t length;
  // Writes whole scalars of UTF-8 from both sides of `position`, and where they start. Returns how many bytes.
  int32_t (*read)(void *context, int64_t position, uint8_t *bytes, int64_t *start);
  // Told now and then of the steps taken since, and of where a match is being tried. False stops the search.
  bool (*proceed)(void *context, int64_t steps, int64_t position);
} CaretRegexText;

typedef enum CARET_ENUM {
  CaretRegexFound,
  CaretRegexNone,
  CaretRegexStopped, // by `proceed`, or for lack of memory to backtrack in
} CaretRegexOutcome;

typedef struct CaretRegex CaretRegex;

// Null for a bad pattern; `fault` is then ICU's name for what is wrong. `pattern` must not be empty.
CaretRegex *caret_regex_open(const uint8_t *pattern, int32_t length, bool literal, bool ignoreCase, const char **fault);
void caret_regex_close(CaretRegex *regex);

// Must come before any search. The text's context must outlive them all.
void caret_regex_set_text(CaretRegex *regex, CaretRegexText text);

// Finds the first match that starts from `first` to `last` and does not pass `limit`. With a negative `first` it goes
// on after the last match, within the same limit.
CaretRegexOutcome caret_regex_find(CaretRegex *regex, int64_t first, int64_t last, int64_t limit);

// The ends of a group of the last match; negative if it took no part. Group 0 is the whole.
int64_t caret_regex_start(CaretRegex *regex, int32_t group);
int64_t caret_regex_end(CaretRegex *regex, int32_t group);

int32_t caret_regex_group_count(CaretRegex *regex);
// Negative if no group has that name.
int32_t caret_regex_group_named(CaretRegex *regex, const char *name);

#endif
