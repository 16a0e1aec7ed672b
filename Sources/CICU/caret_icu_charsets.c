#include "caret_icu.h"

#include <unicode/ucnv.h>

// Stops at a scalar that the target lacks. ICU's own callback for that silently drops the invisible ones.
static void note_unfit(const void *context, UConverterFromUnicodeArgs *args, const UChar *units, int32_t length,
                       UChar32 scalar, UConverterCallbackReason reason, UErrorCode *status) {
  (void)args, (void)units, (void)length, (void)status;
  if (reason == UCNV_UNASSIGNED) ((CaretConversion *)context)->unfit = (uint32_t)scalar;
}

const char *caret_charset_name(const char *alias) {
  UErrorCode status = U_ZERO_ERROR;
  return ucnv_getAlias(alias, 0, &status);
}

CaretConversion caret_convert(const char *from, const char *to, const uint8_t *input, size_t length, uint8_t *output,
                              size_t capacity) {
  CaretConversion result = {.outcome = CaretConversionUnknownName};
  UErrorCode status = U_ZERO_ERROR;
  UConverter *source = ucnv_open(from, &status);
  UConverter *target = ucnv_open(to, &status);
  ucnv_setToUCallBack(source, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
  ucnv_setFromUCallBack(target, note_unfit, &result, NULL, NULL, &status);
  if (U_SUCCESS(status)) {
    const char *unread = length > 0 ? (const char *)input : "";
    char *unwritten = (char *)output;
    ucnv_convertEx(target, source, &unwritten, unwritten + capacity, &unread, unread + length, NULL, NULL, NULL, NULL,
                   true, true, &status);
    result.count = (size_t)(unwritten - (char *)output);
    result.read = length > 0 ? (size_t)(unread - (const char *)input) : 0;
    result.outcome = U_SUCCESS(status)                   ? CaretConversionDone
                     : status == U_BUFFER_OVERFLOW_ERROR ? CaretConversionNeedsRoom
                     : result.unfit != 0                 ? CaretConversionUnfit
                                                         : CaretConversionMalformed;
  }
  ucnv_close(source);
  ucnv_close(target);
  return result;
}
