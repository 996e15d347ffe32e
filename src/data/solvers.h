/* What a solver's number says about its model. */
#ifndef TREADLE_DATA_SOLVERS_H
#define TREADLE_DATA_SOLVERS_H

#include "treadle/model.h"

#include <stddef.h>

typedef struct {
  const char *name; /* in a model file */
  treadle_solver number;
  treadle_loss loss;
} solver_facts;

/* Both give NULL for a solver that LIBLINEAR does not have. */
const solver_facts *solver_numbered(treadle_solver number);
const solver_facts *solver_named(const char *name, size_t length);

static inline bool solver_is_l1(treadle_solver solver) {
  return solver == TREADLE_L1R_L2LOSS_SVC || solver == TREADLE_L1R_LR;
}

#endif
