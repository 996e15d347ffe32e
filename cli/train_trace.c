#include "train_trace.h"

#include "console.h"
#include "tables.h"

#include <math.h>
#include <stdlib.h>

/* A table's cells are doubles. */
struct traced_iteration {
  double iteration, objective, bound, gap, seconds, planes, fit;
};

static bool make_room(train_trace *trace) {
  if (trace->count < trace->capacity) return true;
  int64_t capacity = 2 * trace->capacity + 1;
  struct traced_iteration *rows = reallocarray(trace->rows, (size_t)capacity, sizeof *rows);
  if (!rows) return false;
  trace->rows = rows;
  trace->capacity = capacity;
  return true;
}

/* A lack of memory is reported only later, so that the model is still written. */
void record_iteration(void *data, const treadle_iteration *iteration) {
  train_trace *trace = data;
  trace->is_incomplete = trace->is_incomplete || !make_room(trace);
  if (trace->is_incomplete) return;
  double excess = iteration->objective - iteration->lower_bound;
  trace->rows[trace->count++] = (struct traced_iteration){.iteration = (double)iteration->iteration,
                                                          .objective = iteration->objective,
                                                          .bound = iteration->lower_bound,
                                                          .gap = excess <= 0 ? 0 : excess / fabs(iteration->objective),
                                                          .seconds = iteration->seconds,
                                                          .planes = iteration->planes,
                                                          .fit = iteration->fit};
}

void write_trace(treadle_context *context, const train_trace *trace, const char *path) {
  if (trace->is_incomplete) fail("%s: out of memory for the trace", path);
  static const struct traced_iteration none;
  const struct traced_iteration *first = trace->rows ? trace->rows : &none;
  const size_t stride = sizeof *first;
  const treadle_column columns[] = {
      {"iteration", &first->iteration, stride, NULL},
      {"objective", &first->objective, stride, NULL},
      {"bound", &first->bound, stride, NULL},
      {"gap", &first->gap, stride, NULL},
      {"seconds", &first->seconds, stride, NULL},
      {"planes", &first->planes, stride, NULL},
      {"fit", &first->fit, stride, NULL},
  };
  write_table(context, columns, sizeof columns / sizeof *columns, trace->count, path);
}
