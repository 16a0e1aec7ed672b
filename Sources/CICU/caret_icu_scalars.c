#include "caret_icu.h"

#include <stdatomic.h>
#include <unicode/ucasemap.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/utf16.h>

enum { softHyphen = 0xAD, viramaClass = 9, cachedScalars = 0x10000 };

static uint8_t columns(UChar32 c) {
  if (c != softHyphen && (U_GET_GC_MASK(c) & U_GC_CF_MASK)) return 0;
  int32_t width = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH || u_hasBinaryProperty(c, UCHAR_EMOJI_PRESENTATION) ? 2 : 1;
}

static CaretJoins joins(UChar32 c) {
  switch (u_getIntPropertyValue(c, UCHAR_GRAPHEME_CLUSTER_BREAK)) {
  case U_GCB_OTHER:
  case U_GCB_LV:
  case U_GCB_LVT:
    return CaretJoinsNothing;
  case U_GCB_EXTEND:
  case U_GCB_SPACING_MARK:
    return u_getCombiningClass(c) == viramaClass ? CaretJoinsByRule : CaretJoinsPrevious;
  default:
    return CaretJoinsByRule;
  }
}

CaretCell caret_scalar_cell(uint32_t scalar) {
  // Layout asks for every scalar of a row, and ICU needs five look-ups to answer. Zero means not yet asked.
  static _Atomic uint8_t cache[cachedScalars];
  uint8_t packed = scalar < cachedScalars ? atomic_load_explicit(&cache[scalar], memory_order_relaxed) : 0;
  if (!packed) {
    packed = (uint8_t)(16 | joins((UChar32)scalar) << 2 | columns((UChar32)scalar));
    if (scalar < cachedScalars) atomic_store_explicit(&cache[scalar], packed, memory_order_relaxed);
  }
  return (CaretCell){.columns = packed & 3, .joins = (CaretJoins)(packed >> 2 & 3)};
}

CaretLetter caret_scalar_letter(uint32_t scalar) {
  uint32_t category = U_GET_GC_MASK((UChar32)scalar);
  if (category & U_GC_LL_MASK) return CaretLetterLower;
  if (category & (U_GC_LU_MASK | U_GC_LT_MASK)) return CaretLetterUpper;
  if (category & U_GC_L_MASK) return CaretLetterUncased;
  if (category & U_GC_N_MASK) return CaretLetterDigit;
  return category & U_GC_M_MASK ? CaretLetterMark : CaretLetterNone;
}

int32_t caret_scalar_script(uint32_t scalar) {
  UErrorCode status = U_ZERO_ERROR;
  UScriptCode script = uscript_getScript((UChar32)scalar, &status);
  return U_FAILURE(status) || script == USCRIPT_INHERITED ? USCRIPT_COMMON : script;
}

int32_t caret_scalar_decompose(uint32_t scalar, uint32_t *parts, int32_t capacity) {
  enum { mostUnits = 16 };
  UErrorCode status = U_ZERO_ERROR;
  const UNormalizer2 *normalizer = unorm2_getNFDInstance(&status);
  if (U_FAILURE(status)) return 0;
  UChar units[mostUnits];
  int32_t length = unorm2_getDecomposition(normalizer, (UChar32)scalar, units, mostUnits, &status);
  if (U_FAILURE(status) || length > capacity) return 0;
  int32_t count = 0;
  for (int32_t index = 0; index < length; count++) {
    U16_NEXT(units, index, length, parts[count]);
  }
  return count;
}

uint32_t caret_scalar_fold(uint32_t scalar) { return (uint32_t)u_foldCase((UChar32)scalar, U_FOLD_CASE_DEFAULT); }

uint32_t caret_scalar_compose(uint32_t first, uint32_t second) {
  UErrorCode status = U_ZERO_ERROR;
  const UNormalizer2 *normalizer = unorm2_getNFCInstance(&status);
  UChar32 composed = U_FAILURE(status) ? -1 : unorm2_composePair(normalizer, (UChar32)first, (UChar32)second);
  return composed < 0 ? 0 : (uint32_t)composed;
}

int32_t caret_normalize(bool composed, const uint16_t *text, int32_t length, uint16_t *result, int32_t capacity) {
  UErrorCode status = U_ZERO_ERROR;
  const UNormalizer2 *normalizer = (composed ? unorm2_getNFCInstance : unorm2_getNFDInstance)(&status);
  int32_t written = unorm2_normalize(normalizer, text, length, result, capacity, &status);
  return U_FAILURE(status) ? -1 : written;
}

int32_t caret_change_case(bool upper, const uint8_t *text, int32_t length, uint8_t *result, int32_t capacity) {
  UErrorCode status = U_ZERO_ERROR;
  UCaseMap *map = ucasemap_open("", 0, &status);
  if (U_FAILURE(status)) return -1;
  int32_t written = (upper ? ucasemap_utf8ToUpper : ucasemap_utf8ToLower)(map, (char *)result, capacity,
                                                                          (const char *)text, length, &status);
  ucasemap_close(map);
  return U_FAILURE(status) ? -1 : written;
}
