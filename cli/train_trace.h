/* The iterations of a fit, kept for --trace. */
#ifndef TREADLE_CLI_TRAIN_TRACE_H
#define TREADLE_CLI_TRAIN_TRACE_H

#include "treadle/train.h"

/* Start from {0}. */
typedef struct {
  struct traced_iteration *rows;
  int64_t count, capacity;
  bool is_incomplete; /* memory ran out */
} train_trace;

/* Its data are a train_trace. */
treadle_trace_function record_iteration;

void write_trace(treadle_context *context, const train_trace *trace, const char *path);

#endif
