/* Explicit steps, by Euler's method, many to each trip through memory.
 *
 * A step uses the faces and the source at the time when it begins. On one device, the temperatures have the same bits
 * however the steps are shared among calls, fused, or spread over threads. */
#ifndef TREADLE_BACKEND_STEPPING_H
#define TREADLE_BACKEND_STEPPING_H

#include "backend/body.h"

typedef struct stepper stepper;

/* Step number n begins at origin + n * dt. */
typedef struct {
  double origin, dt;
  int64_t first, count;
} step_run;

static inline double step_time(const step_run *run, int64_t number) { return run->origin + (double)number * run->dt; }

typedef struct {
  /* The bytes of the back end's own memory that `open` will take, beyond the body and the field. */
  double (*bytes_needed)(const body *b, bool is_float);

  /* The body and the field outlive the stepper, which may work in the field's memory, and swap `values` for another
   * block from allocate(). After a failure too, the caller closes the stepper if it is not NULL.
   * `most_fused` caps the steps to a trip, for tests; 0 for no cap. */
  treadle_status (*open)(treadle_context *context, const body *b, field *temperatures, int most_fused,
                         stepper **opened);

  /* The steps are stable, and few enough to take about a tenth of a second. Adds the heat that came in to the ledger.
   */
  treadle_status (*advance)(stepper *self, const step_run *run, heat_ledger *ledger);

  /* Brings the field up to date: all of it, or at least the cells listed. */
  treadle_status (*fetch)(stepper *self, const int64_t *cells, int64_t count);
  void (*close)(stepper *self);
} stepping_table;

extern const stepping_table cpu_stepping;

/* Starts the GPU, or fails with the reason. */
treadle_status gpu_open_stepping(treadle_context *context, const stepping_table **table);

#endif
