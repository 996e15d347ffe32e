/* What `treadle integrate` was asked to do. */
#ifndef TREADLE_CLI_INTEGRATE_REQUEST_H
#define TREADLE_CLI_INTEGRATE_REQUEST_H

#include "options.h"
#include "treadle/integrate.h"

#include <stdio.h>

typedef struct {
  command_line line;
  treadle_integrate_options options;
  word_list sweeps; /* each NAME=FIRST:LAST:COUNT */
  const char *sweep_path, *samples_path, *columns;
  double step; /* between samples; 0 if they have a column of x */
  bool cumulative, quiet;
  const char *table_path; /* where rows of results go; NULL if there are none, or they go into the JSON */
  FILE *report_stream;
} integrate_request;

/* Refuses options that make no sense together, and an output that cannot be written. */
integrate_request read_integrate_request(treadle_context *context, char **words);

static inline bool is_sweep(const integrate_request *request) { return request->sweeps.count || request->sweep_path; }

#endif
