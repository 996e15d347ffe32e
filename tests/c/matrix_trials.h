/* One product by the public API, with random vectors, checked row by row against the judge. */
#ifndef TREADLE_TESTS_MATRIX_TRIALS_H
#define TREADLE_TESTS_MATRIX_TRIALS_H

#include "product_judge.h"

typedef struct {
  backend *device;
  number_type type;
  entry_list list;
  treadle_matrix *matrix, *twin; /* prepared twice, which must give the same bits */
  char name[320];
} trial_subject;

typedef enum {
  NUMBERS_ORDINARY,   /* a quarter of them are 0 */
  NUMBERS_WIDE,       /* over 30 orders of magnitude */
  NUMBERS_NOT_FINITE, /* a few of them */
  NUMBERS_COUNT
} trial_numbers;

typedef struct {
  product_kind kind;
  int columns;
  product_blend blend;
  trial_numbers numbers;
  bool wrapped; /* unaligned, with guards around each column */
} matrix_trial;

void check_trial(const trial_subject *subject, const matrix_trial *trial, uint64_t *state);

#endif
