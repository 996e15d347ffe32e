/* A heat run's state, from which it goes on to the same bits. docs/formats.md describes the file. */
#ifndef TREADLE_IO_CHECKPOINT_H
#define TREADLE_IO_CHECKPOINT_H

#include "base/context.h"
#include "base/digest.h"
#include "data/field.h"

typedef struct {
  digest body_digest; /* of all that decides the temperatures, so that another case's checkpoint is noticed */
  bool is_implicit;
  double time;
  int64_t steps, iterations;
  double origin, dt; /* explicit step number `steps_from_origin` is next, and begins at origin + that * dt */
  int64_t steps_from_origin;
  double next_dt, scale; /* of implicit steps, whose last was `dt` */
  double initial_energy;
  heat_ledger ledger;
} heat_progress;

treadle_status checkpoint_write(treadle_context *context, const char *path, const heat_progress *progress,
                                const field *temperatures);

/* Gives the field new values from allocate(), which the caller frees. A damaged or cut file is refused. */
treadle_status checkpoint_read(treadle_context *context, const char *path, heat_progress *progress,
                               field *temperatures);

#endif
