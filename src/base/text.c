#include "base/text.h"

#include <locale.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The C library keeps this one ready, so it costs nothing and cannot fail. */
static locale_t c_locale(void) { return newlocale(LC_ALL_MASK, "C", (locale_t)0); }

int print_text_list(char *text, size_t room, const char *format, va_list arguments) {
  locale_t plain = c_locale(), callers = uselocale(plain);
  int length = vsnprintf(text, room, format, arguments);
  uselocale(callers);
  freelocale(plain);
  return length;
}

int print_text(char *text, size_t room, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = print_text_list(text, room, format, arguments);
  va_end(arguments);
  return length;
}

const char *error_text(int error) {
  locale_t plain = c_locale();
  const char *text = strerror_l(error, plain);
  freelocale(plain);
  return text;
}

bool same_letters_within(const char *one, const char *other, size_t length) {
  for (size_t i = 0; i < length && (one[i] || other[i]); i++)
    if (lower_case(one[i]) != lower_case(other[i])) return false;
  return true;
}

bool same_letters(const char *one, const char *other) { return same_letters_within(one, other, SIZE_MAX); }

bool contains_letters(const char *text, const char *part) {
  for (size_t length = strlen(part); *text; text++)
    if (same_letters_within(text, part, length)) return true;
  return !*part;
}
