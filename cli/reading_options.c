#include "reading_options.h"

#include "console.h"

#include <string.h>

/* Ends the name at `text` at its first bare comma, unescaping it in place. Returns the next name, or NULL. */
static char *cut_name(char *text) {
  char *kept = text;
  for (; *text && *text != ','; text++) {
    if (*text == '\\' && (text[1] == ',' || text[1] == '\\')) text++;
    *kept++ = *text;
  }
  char *next = *text ? text + 1 : NULL;
  *kept = '\0';
  return next;
}

void read_columns(const char *name, const char *text, void *target) {
  (void)name;
  char *rest = strdup(text);
  if (!rest) fail("out of memory");
  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the list keeps the copy */
  for (; rest; rest = cut_name(rest)) word_list_append(target, rest);
}

void read_missing(const char *name, const char *text, void *target) {
  static const char *const RULES[] = {
      [TREADLE_MISSING_ZERO] = "zero", [TREADLE_MISSING_MEAN] = "mean", [TREADLE_MISSING_DROP] = "drop"};
  for (treadle_missing rule = TREADLE_MISSING_ZERO; rule <= TREADLE_MISSING_DROP; rule++) {
    if (strcmp(text, RULES[rule]) != 0) continue;
    *(treadle_missing *)target = rule;
    return;
  }
  fail("%s needs zero, mean or drop, not '%s'", name, text);
}

treadle_read_options reading_options(const reading_request *request) {
  treadle_read_options options = TREADLE_READ_OPTIONS_INIT;
  options.label = request->label;
  options.ignored = request->ignored.words;
  options.ignored_count = request->ignored.count;
  options.categorical = request->categorical.words;
  options.categorical_count = request->categorical.count;
  options.missing = request->missing;
  return options;
}
