// The parts of ICU that caretd uses. ICU's names are versioned macros and its headers clash with Foundation's
// copy, so this header includes none of them. Text is valid UTF-8 unless a charset is named, and all offsets
// count bytes. Regular expressions are in caret_regex.h.
#ifndef CARET_ICU_H
#define CARET_ICU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CARET_ENUM __attribute__((enum_extensibility(closed)))

typedef enum CARET_ENUM {
  CaretBreakGrapheme,
  CaretBreakWord,
  CaretBreakSentence,
  CaretBreakLine,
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

typedef enum CARET_ENUM {
  CaretJoinsNothing,  // a grapheme boundary lies between two of these
  CaretJoinsPrevious, // an ordinary mark
  CaretJoinsByRule,   // joiners, viramas, flags, jamo, controls: only a break iterator can tell
} CaretJoins;

typedef struct {
  uint8_t columns; // 0, 1 or 2, for a grapheme that starts with the scalar
  CaretJoins joins;
} CaretCell;

CaretCell caret_scalar_cell(uint32_t scalar);

typedef enum CARET_ENUM {
  CaretLetterNone,
  CaretLetterLower,
  CaretLetterUpper, // title case too
  CaretLetterUncased,
  CaretLetterDigit,
  CaretLetterMark,
} CaretLetter;

CaretLetter caret_scalar_letter(uint32_t scalar);

// ICU's number for the scalar's script, or 0 if scripts share it.
int32_t caret_scalar_script(uint32_t scalar);

// Writes the canonical decomposition of `scalar` and returns its length in scalars; 0 if it has none or it is longer
// than `capacity`.
int32_t caret_scalar_decompose(uint32_t scalar, uint32_t *parts, int32_t capacity);

// The scalar that stands for all the cases of `scalar`.
uint32_t caret_scalar_fold(uint32_t scalar);

// The scalar that is canonically equal to the pair, or 0.
uint32_t caret_scalar_compose(uint32_t first, uint32_t second);

// Writes `text` in Unicode's form NFC, or else NFD, and returns its length; -1 if it does not fit. Both are UTF-16.
int32_t caret_normalize(bool composed, const uint16_t *text, int32_t length, uint16_t *result, int32_t capacity);

// Writes the full, language-neutral upper or lower case of `text` and returns its length; -1 if it does not fit.
int32_t caret_change_case(bool upper, const uint8_t *text, int32_t length, uint8_t *result, int32_t capacity);

typedef enum CARET_ENUM {
  CaretDirectionNone,
  CaretDirectionLeftToRight,
  CaretDirectionRightToLeft,
} CaretDirection;

// The direction of the first strong scalar outside all isolates.
CaretDirection caret_bidi_direction(const uint8_t *text, int32_t length);

// False if a left-to-right paragraph of this text is drawn in the order in which it is written.
bool caret_bidi_may_reorder(const uint8_t *text, int32_t length);

// Writes the embedding level of each scalar of a paragraph at the offset of its first byte. `length` must not be 0.
void caret_bidi_levels(const uint8_t *text, int32_t length, bool rightToLeft, uint8_t *levels);

// For things on one row with these embedding levels, writes the place of each, counted from the left.
void caret_bidi_order(const uint8_t *levels, int32_t count, int32_t *places);

typedef enum CARET_ENUM {
  CaretConversionDone,
  CaretConversionNeedsRoom,
  CaretConversionUnknownName,
  CaretConversionMalformed,
  CaretConversionUnfit,
} CaretConversionOutcome;

typedef struct {
  CaretConversionOutcome outcome;
  size_t count;   // the bytes written
  size_t read;    // the bytes of the input that were used, any malformed character included
  uint32_t unfit; // the scalar that the target charset lacks
} CaretConversion;

// Converts a whole text between two charsets, and stops at the first thing that it cannot convert exactly.
CaretConversion caret_convert(const char *from, const char *to, const uint8_t *input, size_t length, uint8_t *output,
                              size_t capacity);

// ICU's own name for the charset, which is the same for all its aliases; null if it knows none of that name.
const char *caret_charset_name(const char *alias);

#endif
