/* Writes rows of a population on every core, in memory that does not grow with their number. */
#ifndef TREADLE_GENERATE_WRITER_H
#define TREADLE_GENERATE_WRITER_H

#include "population.h"

/* LIBSVM text goes to `path`, and raw arrays to files named after `prefix` unless it is NULL.
 * Returns false after printing why it failed. */
bool write_set(const population *source, int64_t first_row, int64_t rows, const char *path, const char *prefix);

#endif
