/* Text as the C locale treats it, whichever locale the program has chosen. The library uses these in place of the C
 * library's own, under which a German 0.5 is "0,5" and a Turkish "I" is not the capital of "i". */
#ifndef TREADLE_BASE_TEXT_H
#define TREADLE_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

/* As snprintf() and vsnprintf(), for a format that has, or may have, a real number in it. */
int print_text(char *text, size_t room, const char *format, ...) __attribute__((format(printf, 3, 4)));
int print_text_list(char *text, size_t room, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* What an errno value means, in English. */
const char *error_text(int error);

static inline char lower_case(char letter) {
  return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

/* Whether they agree, but for case, in their first `length` bytes or up to the end of both. */
bool same_letters_within(const char *one, const char *other, size_t length);
bool same_letters(const char *one, const char *other);
bool contains_letters(const char *text, const char *part);

#endif
