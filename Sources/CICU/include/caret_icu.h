// The parts of ICU that caretd uses. ICU's names are versioned macros and its headers clash with Foundation's
// copy, so this header includes none of them. All text is valid UTF-8, and all offsets count bytes.
#ifndef CARET_ICU_H
#define CARET_ICU_H

#include <stdbool.h>
#include <stdint.h>

#define CARET_ENUM __attribute__((enum_extensibility(closed)))

typedef enum CARET_ENUM {
  CaretBreakGrapheme,
  CaretBreakWord,
  CaretBreakSentence,
} CaretBreak;

typedef enum CARET_ENUM {
  CaretScalarBlank,
  CaretScalarLetter,    // letters and digits of scripts that put spaces between words
  CaretScalarUnspaced,  // letters of Chinese, Japanese, Thai and the like
  CaretScalarExtending, // marks, joiners and modifiers, which belong to what they follow
  CaretScalarOther,
} CaretScalar;

CaretScalar caret_scalar_kind(uint32_t scalar);

// Points the calling thread's iterator of one kind at `text`, which must outlive the queries that follow.
// False if ICU has no data for it; the queries must not be made then.
bool caret_break_set_text(CaretBreak kind, const uint8_t *text, int32_t length);
// The nearest boundary after or before `offset`, or -1 if there is none.
int32_t caret_break_following(CaretBreak kind, int32_t offset);
int32_t caret_break_preceding(CaretBreak kind, int32_t offset);
// ICU's rule status for the segment that ends at the boundary last returned.
int32_t caret_break_status(CaretBreak kind);

#endif
