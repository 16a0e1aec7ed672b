#include "caret_icu.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/ubidi.h>
#include <unicode/uchar.h>
#include <unicode/ustring.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

// The first byte of U+0590, below which no scalar runs right to left.
enum { firstHebrewLead = 0xD6 };

static bool reorders(UChar32 c) {
  switch (u_charDirection(c)) {
  case U_RIGHT_TO_LEFT:
  case U_RIGHT_TO_LEFT_ARABIC:
  case U_ARABIC_NUMBER:
  case U_RIGHT_TO_LEFT_EMBEDDING:
  case U_RIGHT_TO_LEFT_OVERRIDE:
  case U_RIGHT_TO_LEFT_ISOLATE:
    return true;
  default:
    return false;
  }
}

bool caret_bidi_may_reorder(const uint8_t *text, int32_t length) {
  // This loop has no branch, so that the compiler can use vectors for the text that most people write.
  uint8_t highest = 0;
  for (int32_t index = 0; index < length; index++) highest = text[index] > highest ? text[index] : highest;
  for (int32_t index = 0; highest >= firstHebrewLead && index < length;) {
    UChar32 c;
    U8_NEXT_OR_FFFD(text, index, length, c);
    if (c >= 0x0590 && reorders(c)) return true;
  }
  return false;
}

CaretDirection caret_bidi_direction(const uint8_t *text, int32_t length) {
  // ubidi_getBaseDirection would look inside isolates, which rule P2 passes over.
  int32_t isolates = 0;
  for (int32_t index = 0; index < length;) {
    UChar32 c;
    U8_NEXT_OR_FFFD(text, index, length, c);
    UCharDirection type = u_charDirection(c);
    if (type == U_LEFT_TO_RIGHT_ISOLATE || type == U_RIGHT_TO_LEFT_ISOLATE || type == U_FIRST_STRONG_ISOLATE) {
      isolates++;
    }
    if (type == U_POP_DIRECTIONAL_ISOLATE && isolates > 0) isolates--;
    if (isolates > 0) continue;
    if (type == U_LEFT_TO_RIGHT) return CaretDirectionLeftToRight;
    if (type == U_RIGHT_TO_LEFT || type == U_RIGHT_TO_LEFT_ARABIC) return CaretDirectionRightToLeft;
  }
  return CaretDirectionNone;
}

void caret_bidi_levels(const uint8_t *text, int32_t length, bool rightToLeft, uint8_t *levels) {
  memset(levels, rightToLeft, (size_t)length);
  UChar *units = malloc((size_t)length * sizeof(UChar));
  UBiDi *bidi = ubidi_open();
  UErrorCode status = units && bidi ? U_ZERO_ERROR : U_MEMORY_ALLOCATION_ERROR;
  int32_t count = 0;
  u_strFromUTF8(units, length, &count, (const char *)text, length, &status);
  ubidi_setPara(bidi, units, count, rightToLeft, NULL, &status);
  const UBiDiLevel *resolved = ubidi_getLevels(bidi, &status);
  for (int32_t unit = 0, index = 0; U_SUCCESS(status) && unit < count;) {
    levels[index] = resolved[unit];
    U8_FWD_1(text, index, length);
    U16_FWD_1(units, unit, count);
  }
  ubidi_close(bidi);
  free(units);
}

void caret_bidi_order(const uint8_t *levels, int32_t count, int32_t *places) {
  ubidi_reorderLogical(levels, count, places);
}
