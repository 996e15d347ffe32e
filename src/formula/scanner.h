/* Cuts a formula's text into tokens. */
#ifndef TREADLE_FORMULA_SCANNER_H
#define TREADLE_FORMULA_SCANNER_H

#include "base/error.h"

#include <stdbool.h>

typedef enum { TOKEN_END, TOKEN_NUMBER, TOKEN_NAME, TOKEN_SYMBOL } token_kind;

typedef struct {
  token_kind kind;
  const char *start;
  int length;
  double number;
} token;

typedef struct {
  treadle_context *context;
  const char *text;
  token next; /* the first token not yet taken; before the first advance, an empty one at `text` */
} scanner;

treadle_status scanner_advance(scanner *s);

/* The length of the name that `text` starts with, or 0. */
int name_length(const char *text);

bool token_is(token t, const char *spelling);

/* As FAIL(), for a fault at a token. */
#define FAIL_AT(s, where, ...) (set_message_at(s, where, __VA_ARGS__), TREADLE_ERROR_INPUT)
void set_message_at(const scanner *s, token where, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* The arguments for "%.*s". A long token is cut, so that the rest of the message fits. */
#define SHOWN(t) ((t).length < 40 ? (t).length : 40), (t).start

#endif
