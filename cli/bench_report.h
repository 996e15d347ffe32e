/* What `treadle bench` has found, as a table that grows a row at a time, or as JSON. */
#ifndef TREADLE_CLI_BENCH_REPORT_H
#define TREADLE_CLI_BENCH_REPORT_H

#include "bench_probes.h"

typedef struct {
  treadle_context *context;
  treadle_device_info info;
  double start_seconds;
  measure measures[PROBES];
} measured_device;

enum { THE_CPU, THE_CARD, MOST_MEASURED };

typedef struct {
  measured_device devices[MOST_MEASURED];
  int count;
  const char *card_problem; /* why there is no card, if one was wanted; otherwise NULL */
} measured_machine;

void print_bench_heading(const measured_machine *machine);
void print_bench_row(const measured_machine *machine, int row);
void print_bench_json(const measured_machine *machine);

#endif
