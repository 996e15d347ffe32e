/* Words on a line of text, and what to say about a bad one. Every line ends with '\n'. */
#ifndef TREADLE_IO_TOKENS_H
#define TREADLE_IO_TOKENS_H

#include "base/lookalikes.h"

#include <stdbool.h>
#include <string.h>

typedef struct {
  const char *begin, *end;
} token;

/* A carriage return counts as a blank, which is all that Windows line ends need. */
static inline bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\r'; }
static inline bool is_separator(char byte) { return is_blank(byte) || byte == '\n'; }

static inline const char *skip_blanks(const char *text) {
  while (is_blank(*text)) text++;
  return text;
}

/* The first word at or after `text`; empty at the end of the line. */
token token_at(const char *text);

static inline bool token_is_empty(token word) { return word.begin == word.end; }
bool token_equals(token word, const char *text);

/* The first `byte` in the word, or NULL. */
const char *token_find(token word, char byte);

enum { MOST_QUOTED_BYTES = 40 };

typedef struct {
  char text[MOST_QUOTED_BYTES * (sizeof "\\xFF" - 1) + sizeof "'...' (with )" + LOOKALIKE_NAME_BYTES];
} quotation;

/* The word between quotes, safe for a terminal: shortened, and with all but printable ASCII in hexadecimal.
 * The first character that only looks plain is named after it, as in "(with a no-break space)". */
quotation quote(token word);
static inline quotation quote_text(const char *text) { return quote((token){text, text + strlen(text)}); }

/* Why the word is not a finite number, as in "is NaN"; NULL if it is one. */
const char *number_fault(token word);

#endif
