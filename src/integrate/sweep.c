#include "integrate/sweep.h"

#include "integrate/solve.h"

treadle_status sweep_integrals(job *work, const sweep_table *table, treadle_integral_report *report) {
  int64_t evaluations = 0;
  for (int64_t i = 0; i < table->rows; i++) {
    job row = job_start(work->context, &work->options);
    finding found;
    const char *method = NULL;
    treadle_integral_report one;
    TRY(solve_integral(&row, table->parsed, table->parameters + i * table->parsed->source.parameter_count, &found, &method));
    report_finding(&row, table->parsed, &found, method, &one);
    table->results[i] = (treadle_sweep_row){one.value, one.error, one.evaluations, one.verdict, one.statistical};
    evaluations += one.evaluations;
    if (report->verdict <= TREADLE_ESTIMATED) *report = one;
  }
  report->evaluations = evaluations;
  return TREADLE_OK;
}
