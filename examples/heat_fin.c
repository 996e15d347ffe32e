/* How much heat an aluminium cooling fin sheds, for three lengths. */
#include <treadle/treadle.h>

#include <stdio.h>

static const char *const FIN[][2] = {
    {"cells", "200, 8"},           {"conductivity", "200"}, {"xmin", "fixed:80"},
    {"faces", "convection:50:20"}, {"steady", "true"},
};

static treadle_status report_on(treadle_context *context, treadle_heat_case *fin, const char *size) {
  treadle_heat_result *result = NULL;
  treadle_status status = treadle_heat_case_set(context, fin, "size", size);
  if (status == TREADLE_OK) status = treadle_heat_run(context, fin, &result);
  if (status != TREADLE_OK) return status;

  treadle_heat_report report = TREADLE_HEAT_REPORT_INIT;
  treadle_heat_result_report(result, &report);
  treadle_heat_result_destroy(result);
  if (report.converged)
    printf("%3.0f mm sheds %.0f W/m, and its tip is at %.0f C\n", 1000 * report.lengths[0], report.face_flows[0],
           report.least);
  else
    printf("%s\n", report.reason);
  return TREADLE_OK;
}

int main(void) {
  static const char *const SIZES[] = {"0.025, 0.002", "0.05, 0.002", "0.1, 0.002"};
  treadle_context *context = NULL;
  treadle_heat_case *fin = NULL;
  treadle_status status = treadle_context_create(&context);
  if (status == TREADLE_OK) status = treadle_heat_case_create(context, &fin);
  for (size_t i = 0; status == TREADLE_OK && i < sizeof FIN / sizeof *FIN; i++)
    status = treadle_heat_case_set(context, fin, FIN[i][0], FIN[i][1]);
  for (size_t i = 0; status == TREADLE_OK && i < sizeof SIZES / sizeof *SIZES; i++)
    status = report_on(context, fin, SIZES[i]);

  if (status != TREADLE_OK) fprintf(stderr, "%s\n", treadle_context_message(context));
  treadle_heat_case_destroy(fin);
  treadle_context_destroy(context);
  return status != TREADLE_OK;
}
