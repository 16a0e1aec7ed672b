#include <hunspell/hunspell.h>
// Many dictionaries are not in UTF-8.
#include <iconv.h>
