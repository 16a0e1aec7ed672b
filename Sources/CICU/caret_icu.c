#include "caret_icu.h"

#include <pthread.h>
#include <stdlib.h>
#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

CaretScalar caret_scalar_kind(uint32_t scalar) {
  UChar32 c = (UChar32)scalar;
  uint32_t category = U_GET_GC_MASK(c);
  if (category & (U_GC_L_MASK | U_GC_N_MASK)) {
    if (c < 0x0E00) return CaretScalarLetter;
    if (c >= 0x3040 && c <= 0x30FF) return CaretScalarUnspaced;
    UErrorCode status = U_ZERO_ERROR;
    UScriptCode script = uscript_getScript(c, &status);
    return script != USCRIPT_HANGUL && uscript_breaksBetweenLetters(script) ? CaretScalarUnspaced : CaretScalarLetter;
  }
  if (category & U_GC_Z_MASK) return CaretScalarBlank;
  if (category & U_GC_M_MASK) return CaretScalarExtending;
  int32_t property = u_getIntPropertyValue(c, UCHAR_GRAPHEME_CLUSTER_BREAK);
  return property == U_GCB_EXTEND || property == U_GCB_ZWJ ? CaretScalarExtending : CaretScalarOther;
}

enum { kindCount = CaretBreakLine + 1 };

// Opening an iterator is slow and using one is not thread-safe, so each thread keeps its own.
static _Thread_local UBreakIterator *iterators[kindCount];
static pthread_key_t cleanup;
static pthread_once_t cleanupOnce = PTHREAD_ONCE_INIT;

static void closeIterators(void *owned) {
  for (int kind = 0; kind < kindCount; kind++) {
    ubrk_close(((UBreakIterator **)owned)[kind]);
  }
}

static void createCleanup(void) { pthread_key_create(&cleanup, closeIterators); }

bool caret_break_set_text(CaretBreak kind, const uint8_t *text, int32_t length) {
  static const UBreakIteratorType types[kindCount] = {UBRK_CHARACTER, UBRK_WORD, UBRK_SENTENCE, UBRK_LINE};
  UErrorCode status = U_ZERO_ERROR;
  if (!iterators[kind]) {
    iterators[kind] = ubrk_open(types[kind], "", NULL, 0, &status);
    if (U_FAILURE(status)) return false;
    pthread_once(&cleanupOnce, createCleanup);
    pthread_setspecific(cleanup, iterators);
  }
  UText source = UTEXT_INITIALIZER;
  utext_openUTF8(&source, (const char *)text, length, &status);
  ubrk_setUText(iterators[kind], &source, &status);
  utext_close(&source);
  return U_SUCCESS(status);
}

int32_t caret_break_following(CaretBreak kind, int32_t offset) { return ubrk_following(iterators[kind], offset); }

int32_t caret_break_preceding(CaretBreak kind, int32_t offset) { return ubrk_preceding(iterators[kind], offset); }

int32_t caret_break_status(CaretBreak kind) { return ubrk_getRuleStatus(iterators[kind]); }
