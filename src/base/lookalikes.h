/* Characters that word processors, web pages and spreadsheets put in the place of plain ones. A message must name
 * them, since the text looks right to whoever reads it. */
#ifndef TREADLE_BASE_LOOKALIKES_H
#define TREADLE_BASE_LOOKALIKES_H

enum { LOOKALIKE_NAME_BYTES = 28 };

/* A range of UTF-8, whose ends have the same length. */
typedef struct {
  const char *first, *last;
  char name[LOOKALIKE_NAME_BYTES]; /* as in "a no-break space" */
} lookalike;

/* The one that the text starts with, or NULL. */
const lookalike *lookalike_at(const char *text, const char *end);

#endif
