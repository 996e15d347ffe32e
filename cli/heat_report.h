/* What `treadle heat` prints. */
#ifndef TREADLE_CLI_HEAT_REPORT_H
#define TREADLE_CLI_HEAT_REPORT_H

#include "treadle/heat.h"

#include <stdio.h>
#include <string.h>

typedef struct {
  const treadle_heat_case *problem;
  const treadle_heat_result *result;
  treadle_heat_report report;
} heat_outcome;

static inline bool is_steady(const treadle_heat_report *report) { return strcmp(report->method, "steady") == 0; }

static inline const char *face_name(int face) {
  static const char *const names[TREADLE_FACES] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
  return names[face];
}

void print_heat_summary(FILE *stream, const heat_outcome *outcome);

/* One temperature a line, with every digit. */
void print_heat_probes(const heat_outcome *outcome);

void print_heat_json(const heat_outcome *outcome);

#endif
