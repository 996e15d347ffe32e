/* From a case to a body and its first temperatures. Each failure names the key that it comes from. */
#ifndef TREADLE_HEAT_SETUP_H
#define TREADLE_HEAT_SETUP_H

#include "backend/body.h"
#include "base/error.h"
#include "data/heat_case.h"

/* Checks the keys against each other, before any work, and gives the mesh. In check.c. */
treadle_status heat_check_case(treadle_context *context, const treadle_heat_case *problem, mesh *grid);

/* `given` is the mesh of the case's arrays. The body is made on `grid`, which may be coarser. */
typedef struct {
  treadle_context *context;
  const treadle_heat_case *problem;
  mesh given, grid;
} heat_setup;

/* Release the body after a failure too. In materials.c. */
treadle_status heat_make_body(const heat_setup *setup, body *b);

/* With the held cells at their temperatures. The caller frees `values`, after a failure too. In initial.c. */
treadle_status heat_make_initial(const heat_setup *setup, field *temperatures);

/* The rest is for those files. */

treadle_status heat_make_faces(const heat_setup *setup, body *b);
treadle_status heat_make_source(const heat_setup *setup, body *b);
treadle_status heat_make_held(const heat_setup *setup, body *b);

/* It may use the body's axes, and t if `may_use_time` and the run is not steady. In values.c, as are the next. */
treadle_status heat_parse(const heat_setup *setup, const char *origin, const char *text, bool may_use_time,
                          formula **f);

bool formula_uses_place(const formula *f);

/* One value if the formula is a constant, or else one for each cell. They are finite. */
treadle_status heat_formula_values(const heat_setup *setup, const char *origin, const formula *f, cell_values *values);

/* Likewise, from whatever the key holds; `fallback` if it was not given. */
treadle_status heat_cell_values(const heat_setup *setup, const case_value *value, double fallback, cell_values *values);

treadle_status heat_require_finite(const heat_setup *setup, const char *origin, int64_t first, int64_t count,
                                   const double *values);

/* Fails unless so many bytes of the host's memory are free. */
treadle_status heat_require_memory(treadle_context *context, const mesh *grid, double bytes);

#endif
