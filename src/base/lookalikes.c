#include "base/lookalikes.h"

#include <string.h>

static const lookalike LOOKALIKES[] = {
    {"\u00A0", "\u00A0", "a no-break space"},       {"\u00D7", "\u00D7", "a multiplication sign"},
    {"\u2000", "\u200A", "a typographic space"},    {"\u200B", "\u200F", "an invisible character"},
    {"\u2010", "\u2015", "a typographic dash"},     {"\u2018", "\u201F", "a typographic quote"},
    {"\u202F", "\u202F", "a no-break space"},       {"\u2212", "\u2212", "a typographic minus"},
    {"\u3000", "\u3000", "a full-width space"},     {"\uFEFF", "\uFEFF", "a byte-order mark"},
    {"\uFF01", "\uFF5E", "a full-width character"},
};

/* UTF-8 sorts as its code points do. */
const lookalike *lookalike_at(const char *text, const char *end) {
  for (const lookalike *each = LOOKALIKES; each < LOOKALIKES + sizeof LOOKALIKES / sizeof *LOOKALIKES; each++) {
    size_t length = strlen(each->first);
    if ((size_t)(end - text) < length) continue;
    if (memcmp(text, each->first, length) >= 0 && memcmp(text, each->last, length) <= 0) return each;
  }
  return NULL;
}
