/* What `treadle heat` was asked to do. */
#ifndef TREADLE_CLI_HEAT_REQUEST_H
#define TREADLE_CLI_HEAT_REQUEST_H

#include "options.h"
#include "treadle/heat.h"

typedef struct {
  command_line line;
  treadle_heat_case *problem;
  bool quiet;
} heat_request;

heat_request read_heat_request(treadle_context *context, char **words);

/* The first value that the case has for `key`, or NULL. */
const char *heat_setting(const treadle_heat_case *problem, const char *key);

#endif
