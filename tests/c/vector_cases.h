/* Cases for the caller's vectors, which run on either device. */
#ifndef TREADLE_TESTS_VECTOR_CASES_H
#define TREADLE_TESTS_VECTOR_CASES_H

#include "treadle/vector.h"

/* `chosen` is "cpu" or "gpu". */
void check_vector_arithmetic(const char *chosen);
void check_vector_rules(const char *chosen);

treadle_context *context_on(const char *device);
treadle_vector *vector_of(treadle_context *owner, treadle_number_type type, int64_t length, int columns,
                          const void *numbers); /* zeros if `numbers` is NULL */

/* Wraps a part of `whole`, from its number `first` on. */
treadle_vector *view_of(treadle_context *owner, const treadle_vector *whole, int64_t first, int64_t length, int columns,
                        int64_t stride);

double sum_of(treadle_context *owner, const treadle_vector *column);

#endif
