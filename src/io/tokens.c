#include "io/tokens.h"

#include "base/charconv.h"
#include "io/digits.h"

#include <math.h>
#include <stdio.h>

token token_at(const char *text) {
  token word = {.begin = skip_blanks(text)};
  for (word.end = word.begin; !is_separator(*word.end);) word.end++;
  return word;
}

bool token_equals(token word, const char *text) {
  size_t length = strlen(text);
  return (size_t)(word.end - word.begin) == length && memcmp(word.begin, text, length) == 0;
}

const char *token_find(token word, char byte) { return memchr(word.begin, byte, (size_t)(word.end - word.begin)); }

quotation quote(token word) {
  quotation quoted = {"'"};
  char *out = quoted.text + 1, *limit = quoted.text + sizeof quoted.text;
  const char *at = word.begin;
  const lookalike *odd = NULL;
  for (; at < word.end && at - word.begin < MOST_QUOTED_BYTES; at++) {
    out += snprintf(out, (size_t)(limit - out), *at >= ' ' && *at <= '~' ? "%c" : "\\x%02X", (unsigned char)*at);
    if (!odd) odd = lookalike_at(at, word.end);
  }
  out += snprintf(out, (size_t)(limit - out), "%s'", at < word.end ? "..." : "");
  if (odd) snprintf(out, (size_t)(limit - out), " (with %s)", odd->name);
  return quoted;
}

const char *number_fault(token word) {
  double value = 0;
  const char *end = parse_any_number(word.begin, &value);
  if (end && end < word.end && *end == ',' && is_digit(end[1]))
    return "has a comma in a number (write 1234.5, not 1234,5 or 1,234.5)";
  if (end != word.end) return "is not a number";
  if (isnan(value)) return "is NaN";
  if (isinf(value)) return token_find(word, 'n') || token_find(word, 'N') ? "is infinite" : "is too large for a double";
  return NULL;
}
