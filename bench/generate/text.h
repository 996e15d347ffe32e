/* Rows as LIBSVM text, with the digits of printf's " %d:%.8g" in a fraction of its time. */
#ifndef TREADLE_GENERATE_TEXT_H
#define TREADLE_GENERATE_TEXT_H

#include "population.h"

#include <stddef.h>

/* Returns text for the caller to free, or NULL when memory runs out. */
char *text_of_block(const row_block *block, size_t *bytes);

#endif
