/* Bandwidths, from vectors of floats. A size is the bytes of one vector. */
#include "bench_probes.h"
#include "console.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  float *host;
  treadle_vector *x, *y;
  int additions; /* of x to y, which starts at 0 */
} workload;

/* So small that every multiple of it is exact. */
static float element(int64_t i) { return (float)(1 + (int)(i & 127)); }

static treadle_status upload(treadle_context *context, void *data) {
  const workload *w = data;
  return treadle_vector_upload(context, w->x, w->host);
}

static treadle_status add(treadle_context *context, void *data) {
  workload *w = data;
  w->additions++;
  return treadle_vector_axpy(context, 1, w->x, w->y);
}

static treadle_status download(treadle_context *context, void *data) {
  const workload *w = data;
  return treadle_vector_download(context, w->host, w->y);
}

/* The numbers go through all three steps, so one check serves whichever is timed. That moves `passes` vectors. */
static treadle_status try_round_trip(treadle_context *context, int64_t size, timed_step *timed, int passes,
                                     trial *result) {
  timed_step *const steps[] = {upload, add, download};
  int64_t length = size / (int64_t)sizeof(float), wrong = 0;
  workload w = {.host = require_memory(length, sizeof *w.host)};
  for (int64_t i = 0; i < length; i++) w.host[i] = element(i);
  double seconds = NAN;
  treadle_status status = treadle_vector_create(context, TREADLE_FLOAT, length, 1, &w.x);
  if (status == TREADLE_OK) status = treadle_vector_create(context, TREADLE_FLOAT, length, 1, &w.y);
  for (size_t k = 0; status == TREADLE_OK && k < sizeof steps / sizeof *steps; k++) {
    if (steps[k] == download) memset(w.host, 0, (size_t)length * sizeof *w.host);
    status = steps[k] == timed ? time_step(context, timed, &w, &seconds) : steps[k](context, &w);
  }
  for (int64_t i = 0; i < length; i++) wrong += w.host[i] != (float)w.additions * element(i);
  *result = (trial){(double)size, passes * (double)size / seconds, seconds, wrong == 0};
  treadle_vector_destroy(w.x);
  treadle_vector_destroy(w.y);
  free(w.host);
  return status;
}

treadle_status try_memory(treadle_context *context, int64_t size, trial *result) {
  enum { TWO_READS_AND_A_WRITE = 3 };
  return try_round_trip(context, size, add, TWO_READS_AND_A_WRITE, result);
}

treadle_status try_upload(treadle_context *context, int64_t size, trial *result) {
  return try_round_trip(context, size, upload, 1, result);
}

treadle_status try_download(treadle_context *context, int64_t size, trial *result) {
  return try_round_trip(context, size, download, 1, result);
}
