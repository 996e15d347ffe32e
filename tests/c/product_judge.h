/* Products by a plain loop in long double, with the error that such a loop would have in a lower precision. */
#ifndef TREADLE_TESTS_PRODUCT_JUDGE_H
#define TREADLE_TESTS_PRODUCT_JUDGE_H

#include "backend/backend.h"

typedef struct {
  int64_t row, column;
  double value;
} entry;

typedef struct {
  int64_t rows, columns, count;
  entry *entries;
  bool repeats_itself; /* some entries have the same cell and value */
} entry_list;

/* A sum, with what bounds its rounding error. */
typedef struct {
  long double sum;
  double magnitude;
  int64_t terms;
} tracked;

/* A new array with the product for one column of `in`, and of `middle` if the kind has one. They are on the host. */
tracked *judge_product(const entry_list *list, product_kind kind, vectors in, vectors middle);

double judge_tolerance(const entry_list *list, tracked expected, number_type type);

/* Zeroed. Ends the test if memory runs out. */
void *must_allocate(int64_t count, size_t item_bytes);

#endif
