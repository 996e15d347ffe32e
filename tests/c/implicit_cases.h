/* One list of cases for every back end's steady solutions and implicit steps. */
#ifndef TREADLE_TESTS_IMPLICIT_CASES_H
#define TREADLE_TESTS_IMPLICIT_CASES_H

#include "bodies.h"
#include "heat/implicit.h"

void check_steady_solutions(bool on_gpu);
void check_implicit_steps(bool on_gpu);

/* A body with its solver, and what has come of it so far. */
typedef struct {
  treadle_context *context;
  body b;
  field temperatures;
  implicit_solver *solver;
  implicit_outcome outcome;
  implicit_clock clock;
  heat_ledger ledger;
} implicit_rig;

/* Closes what the rig held before, if anything. It starts zeroed. */
void rig_open(implicit_rig *rig, mesh grid, const body_recipe *recipe, const char *initial, bool is_steady,
              bool on_gpu);
void rig_close(implicit_rig *rig);

static inline double rig_cell(const implicit_rig *rig, int64_t cell) { return field_at(&rig->temperatures, cell); }

static inline mesh rod_mesh(int64_t cells, double length) { return (mesh){1, {cells, 1, 1}, {length, 1, 1}}; }

#endif
