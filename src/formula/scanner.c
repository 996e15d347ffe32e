#include "formula/scanner.h"

#include "base/charconv.h"
#include "base/lookalikes.h"
#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { MOST_NUMBER_BYTES = 400 }; /* room for the largest and the smallest double, written without an exponent */

/* A symbol comes before any that it starts with. */
static const char *const SYMBOLS[] = {"**", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*",
                                      "/",  "^",  "<",  ">",  "!",  "(",  ")",  ",", ";", "="};

/* <ctype.h> would depend on the locale. */
static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
static bool is_letter(char byte) { return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_'; }

void set_message_at(const scanner *s, token where, const char *format, ...) {
  char cause[256];
  va_list arguments;
  va_start(arguments, format);
  print_text_list(cause, sizeof cause, format, arguments);
  va_end(arguments);
  set_message(s->context, "column %d: %s", (int)(where.start - s->text) + 1, cause);
}

bool token_is(token t, const char *spelling) {
  return strncmp(t.start, spelling, (size_t)t.length) == 0 && spelling[t.length] == '\0';
}

int name_length(const char *text) {
  int length = 0;
  while (is_letter(text[length]) || (length > 0 && is_digit(text[length]))) length++;
  return length;
}

static const char *skip_digits(const char *text) {
  while (is_digit(*text)) text++;
  return text;
}

static const char *number_end(const char *text) {
  text = skip_digits(text);
  if (*text == '.') text = skip_digits(text + 1);
  if (*text != 'e' && *text != 'E') return text;
  const char *exponent = text + 1 + (text[1] == '+' || text[1] == '-');
  return is_digit(*exponent) ? skip_digits(exponent) : text;
}

/* Converts a copy, since the converter would read on into forms that the grammar lacks, such as 0x1. */
static treadle_status scan_number(scanner *s, token *t) {
  t->kind = TOKEN_NUMBER;
  t->length = (int)(number_end(t->start) - t->start);
  if (t->length > MOST_NUMBER_BYTES) return FAIL_AT(s, *t, "a number has over %d characters", MOST_NUMBER_BYTES);
  char copy[MOST_NUMBER_BYTES + 1] = "";
  memcpy(copy, t->start, (size_t)t->length);
  if (!parse_any_number(copy, &t->number)) return OUT_OF_MEMORY(s->context);
  return isinf(t->number) ? FAIL_AT(s, *t, "%.*s is too large for a double", SHOWN(*t)) : TREADLE_OK;
}

static treadle_status scan_symbol(scanner *s, token *t) {
  t->kind = TOKEN_SYMBOL;
  for (size_t i = 0; i < sizeof SYMBOLS / sizeof *SYMBOLS; i++) {
    t->length = (int)strlen(SYMBOLS[i]);
    if (token_is(*t, SYMBOLS[i])) return TREADLE_OK;
  }
  unsigned char byte = (unsigned char)*t->start;
  if (byte == '&' || byte == '|') return FAIL_AT(s, *t, "unexpected '%c': logic is written && and ||", byte);
  const lookalike *odd = lookalike_at(t->start, strchr(t->start, '\0'));
  if (odd) return FAIL_AT(s, *t, "there is %s: a formula is printable ASCII", odd->name);
  if (byte < ' ' || byte > '~') return FAIL_AT(s, *t, "unexpected byte 0x%02X: a formula is printable ASCII", byte);
  return FAIL_AT(s, *t, "unexpected '%c'", byte);
}

treadle_status scanner_advance(scanner *s) {
  const char *at = s->next.start + s->next.length;
  at += strspn(at, " \t\r\n");
  s->next = (token){.kind = *at ? TOKEN_NAME : TOKEN_END, .start = at, .length = name_length(at)};
  if (!*at || s->next.length > 0) return TREADLE_OK;
  return is_digit(at[*at == '.']) ? scan_number(s, &s->next) : scan_symbol(s, &s->next);
}
