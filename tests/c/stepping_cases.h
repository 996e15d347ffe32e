/* One list of cases for every back end's explicit steps. Each case runs in double and in float, and must agree with the
 * reference to rounding, balance its ledger, and have the same bits fused or not, in one call or many, on the context's
 * threads or on one. */
#ifndef TREADLE_TESTS_STEPPING_CASES_H
#define TREADLE_TESTS_STEPPING_CASES_H

#include "bodies.h"

/* Cells of about a centimetre, with a different spacing along each axis. An axis of 0 cells is left out. */
mesh stepping_mesh(int64_t nx, int64_t ny, int64_t nz);

/* The list, for stepping_mesh(). Case 0 is one material with a held end, and insulated. */
enum { STEPPING_CASES = 20 };
body_recipe stepping_recipe(int number);

/* One body, of the list or not. It costs about 10 ns for each cell, step and dimension, mostly in the reference. */
void check_stepping_case(treadle_context *context, const stepping_table *table, const mesh *grid,
                         const body_recipe *recipe, int64_t steps);

/* The whole list on one grid, such as one that ends beside the edge of a tile. */
void check_stepping_grid(treadle_context *context, const stepping_table *table, mesh grid, int64_t steps);

/* The whole list on small and thin grids; then the classic rod, constant fields, and decaying sine waves. */
void check_stepping(treadle_context *context, const stepping_table *table);

#endif
