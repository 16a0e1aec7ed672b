#include "caret_regex.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unicode/uregex.h>
#include <unicode/ustring.h>
#include <unicode/utext.h>

// ICU calls back once in this many steps of backtracking.
enum { stepsInTick = 10000 };

// Linking libicui18n would cost every process a megabyte and a slower start, so the first search loads it.
#define FUNCTIONS(each) \
  each(close) each(end64) each(findNext) each(groupCount) \
  each(groupNumberFromCName) each(open) each(setFindProgressCallback) each(setMatchCallback) \
  each(setRegionAndStart) each(setUText) each(start64)
#define DECLARE(name) __typeof__(uregex_##name) *name;
#define FIND(name) isLoaded = isLoaded && (icu.name = dlsym(library, QUOTED(uregex_##name)));
// ICU's headers add its version to each name.
#define QUOTED(name) QUOTED_AS_IT_IS(name)
#define QUOTED_AS_IT_IS(name) #name

static struct { FUNCTIONS(DECLARE) } icu;
static bool isLoaded;

static void load(void) {
  void *library = dlopen("libicui18n.so." U_ICU_VERSION_SHORT, RTLD_LAZY);
  isLoaded = library != NULL;
  FUNCTIONS(FIND)
}

struct CaretRegex {
  URegularExpression *expression;
  CaretRegexText text;
  int64_t steps; // not yet told to `proceed`
  int64_t position;
  int64_t last;
};

// A UText whose context is a CaretRegex. Each clone has a window of its own in `pExtra`.

static const UTextFuncs windowed;

static UText *openText(UText *into, const void *regex, UErrorCode *status) {
  UText *text = utext_setup(into, CaretRegexWindow * sizeof(UChar), status);
  if (U_FAILURE(*status)) return text;
  text->pFuncs = &windowed;
  text->context = regex;
  text->chunkContents = text->pExtra;
  return text;
}

static UText *cloneText(UText *into, const UText *source, UBool deep, UErrorCode *status) {
  if (deep) *status = U_UNSUPPORTED_ERROR;
  UText *text = openText(into, source->context, status);
  if (U_SUCCESS(*status)) utext_setNativeIndex(text, utext_getNativeIndex(source));
  return text;
}

static int64_t textLength(UText *text) { return ((const CaretRegex *)text->context)->text.length; }

static UBool accessText(UText *text, int64_t index, UBool forward) {
  CaretRegex *regex = (CaretRegex *)text->context;
  int64_t length = regex->text.length;
  index = index < 0 ? 0 : index > length ? length : index;
  bool hasUnit = forward ? index < length : index > 0;
  int64_t from = index - (hasUnit && !forward), to = index + (hasUnit && forward);
  if (from < text->chunkNativeStart || to > text->chunkNativeLimit) {
    uint8_t bytes[CaretRegexWindow];
    int32_t count = regex->text.read(regex->text.context, index, bytes, &text->chunkNativeStart);
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(text->pExtra, CaretRegexWindow, &text->chunkLength, (const char *)bytes, count, &status);
    text->nativeIndexingLimit = text->chunkLength;
    text->chunkNativeLimit = text->chunkNativeStart + text->chunkLength;
    // A pattern may read the same text again and again without backtracking.
    regex->steps += text->chunkLength;
  }
  text->chunkOffset = (int32_t)(index - text->chunkNativeStart);
  return hasUnit;
}

// Matching never copies text out.
static int32_t extractText(UText *text, int64_t start, int64_t end, UChar *to, int32_t capacity, UErrorCode *status) {
  *status = U_UNSUPPORTED_ERROR;
  return 0;
}

static const UTextFuncs windowed = {
    .tableSize = sizeof(UTextFuncs),
    .clone = cloneText,
    .nativeLength = textLength,
    .access = accessText,
    .extract = extractText,
};

static bool report(CaretRegex *regex) {
  int64_t steps = regex->steps;
  regex->steps = 0;
  return regex->text.proceed(regex->text.context, steps, regex->position);
}

static UBool didBacktrack(const void *context, int32_t ticks) {
  CaretRegex *regex = (CaretRegex *)context;
  regex->steps += stepsInTick;
  return report(regex);
}

static UBool didAdvance(const void *context, int64_t position) {
  CaretRegex *regex = (CaretRegex *)context;
  regex->position = position;
  return position <= regex->last && (regex->steps == 0 || report(regex));
}

CaretRegex *caret_regex_open(const uint8_t *pattern, int32_t length, bool literal, bool ignoreCase,
                             const char **fault) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  if (!isLoaded) {
    *fault = "libicui18n is missing";
    return NULL;
  }
  CaretRegex *regex = calloc(1, sizeof(CaretRegex));
  UChar *units = malloc(length * sizeof(UChar));
  UErrorCode status = regex && units ? U_ZERO_ERROR : U_MEMORY_ALLOCATION_ERROR;
  int32_t count = 0;
  u_strFromUTF8(units, length, &count, (const char *)pattern, length, &status);
  uint32_t flags = literal ? UREGEX_LITERAL : UREGEX_MULTILINE | UREGEX_ERROR_ON_UNKNOWN_ESCAPES;
  URegularExpression *expression =
      icu.open(units, count, flags | (ignoreCase ? UREGEX_CASE_INSENSITIVE : 0), NULL, &status);
  free(units);
  icu.setMatchCallback(expression, didBacktrack, regex, &status);
  icu.setFindProgressCallback(expression, didAdvance, regex, &status);
  if (U_FAILURE(status)) {
    *fault = u_errorName(status);
    icu.close(expression);
    free(regex);
    return NULL;
  }
  regex->expression = expression;
  return regex;
}

void caret_regex_close(CaretRegex *regex) {
  icu.close(regex->expression);
  free(regex);
}

void caret_regex_set_text(CaretRegex *regex, CaretRegexText source) {
  regex->text = source;
  UErrorCode status = U_ZERO_ERROR;
  UText *text = openText(NULL, regex, &status);
  icu.setUText(regex->expression, text, &status);
  utext_close(text);
}

CaretRegexOutcome caret_regex_find(CaretRegex *regex, int64_t first, int64_t last, int64_t limit) {
  UErrorCode status = U_ZERO_ERROR;
  regex->last = last;
  if (first >= 0) {
    regex->position = first;
    icu.setRegionAndStart(regex->expression, 0, limit, first, &status);
  }
  bool found = icu.findNext(regex->expression, &status);
  if (U_FAILURE(status)) return regex->position > last ? CaretRegexNone : CaretRegexStopped;
  if (!report(regex)) return CaretRegexStopped;
  return found && caret_regex_start(regex, 0) <= last ? CaretRegexFound : CaretRegexNone;
}

int64_t caret_regex_start(CaretRegex *regex, int32_t group) {
  UErrorCode status = U_ZERO_ERROR;
  return icu.start64(regex->expression, group, &status);
}

int64_t caret_regex_end(CaretRegex *regex, int32_t group) {
  UErrorCode status = U_ZERO_ERROR;
  return icu.end64(regex->expression, group, &status);
}

int32_t caret_regex_group_count(CaretRegex *regex) {
  UErrorCode status = U_ZERO_ERROR;
  return icu.groupCount(regex->expression, &status);
}

int32_t caret_regex_group_named(CaretRegex *regex, const char *name) {
  UErrorCode status = U_ZERO_ERROR;
  int32_t group = icu.groupNumberFromCName(regex->expression, name, -1, &status);
  return U_SUCCESS(status) ? group : -1;
}
