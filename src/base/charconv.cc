#include "base/charconv.h"

#include <charconv>
#include <clocale>
#include <cstdlib>

/* Not a table's separators, or each of its cells would be scanned to the end of the line. */
static bool may_be_in_number(char byte) { return byte >= '+' && byte <= 'z' && byte != ',' && byte != ';'; }

/* from_chars() takes neither "+" nor "0x", and does not say whether a number out of range is huge or tiny. */
static const char *parse_with_c_library(const char *text, double *value) {
  locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  if (c_locale == nullptr) return nullptr;
  char *end = nullptr;
  *value = strtod_l(text, &end, c_locale);
  freelocale(c_locale);
  return end == text ? nullptr : end;
}

const char *parse_any_number(const char *text, double *value) {
  const char *limit = text;
  while (may_be_in_number(*limit)) limit++;
  if (limit == text) return nullptr;
  auto [end, error] = std::from_chars(text, limit, *value);
  return error == std::errc() && *end != 'x' && *end != 'X' ? end : parse_with_c_library(text, value);
}

bool parse_decimal_before(const char *text, const char *end, double *value) {
  auto [stop, error] = std::from_chars(text, end, *value);
  return error == std::errc() && stop == end;
}

char *format_any_number(char *text, int room, double value, int precision) {
  return std::to_chars(text, text + room, value, std::chars_format::general, precision).ptr;
}

char *format_shortest_number(char *text, int room, double value) { return std::to_chars(text, text + room, value).ptr; }
