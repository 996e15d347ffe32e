#include "product_judge.h"

#include "check.h"

#include <float.h>
#include <stdlib.h>

void *must_allocate(int64_t count, size_t item_bytes) {
  void *memory = calloc((size_t)count + 1, item_bytes);
  CHECK(memory);
  return memory;
}

/* Frees `in`. */
static tracked *pass(const entry_list *list, bool transposed, bool squared, tracked *in) {
  tracked *out = must_allocate(transposed ? list->columns : list->rows, sizeof *out);
  for (const entry *e = list->entries; e < list->entries + list->count; e++) {
    const tracked *from = &in[transposed ? e->row : e->column];
    tracked *to = &out[transposed ? e->column : e->row];
    double again = squared ? e->value : 1;
    to->sum += from->sum * e->value * again;
    to->magnitude += fabs(e->value * again) * from->magnitude;
    to->terms = greatest(to->terms, from->terms) + 1;
  }
  free(in);
  return out;
}

tracked *judge_product(const entry_list *list, product_kind kind, vectors in, vectors middle) {
  bool from_rows = kind == PRODUCT_TRANSPOSED || kind == PRODUCT_DIAGONAL;
  int64_t inputs = from_rows ? list->rows : list->columns;
  tracked *numbers = must_allocate(inputs, sizeof *numbers);
  for (int64_t i = 0; i < inputs; i++) numbers[i] = (tracked){get(in, i, in.type), fabs(get(in, i, in.type)), 0};
  numbers = pass(list, from_rows, kind == PRODUCT_DIAGONAL, numbers);
  if (kind != PRODUCT_NORMAL) return numbers;
  for (int64_t i = 0; i < list->rows; i++) {
    numbers[i].sum *= get(middle, i, middle.type);
    numbers[i].magnitude *= fabs(get(middle, i, middle.type));
  }
  return pass(list, true, false, numbers);
}

/* Roundings of random sign add up as a root. The worst case, half a unit for each term, could hide a lost entry, so it
 * is kept for equal terms, which round the same way. */
double judge_tolerance(const entry_list *list, tracked expected, number_type type) {
  double roundings = 6 + (list->repeats_itself ? (double)expected.terms / 2 : sqrt((double)expected.terms));
  return roundings * (type == FLOAT64 ? DBL_EPSILON : FLT_EPSILON) * expected.magnitude;
}
