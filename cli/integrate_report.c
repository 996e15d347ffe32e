#include "integrate_report.h"

#include "console.h"

#include <inttypes.h>

void print_integral(FILE *stream, const treadle_integral_report *report, double seconds, bool quiet) {
  if (quiet && stream != stdout) return;
  fprintf(stream, "%s\n", spell_number(report->value).text);
  if (quiet) return;
  fprintf(stream, "error        %.2g%s\n", report->error, report->statistical ? " (statistical)" : "");
  print_work(stream, report, seconds);
}

void print_work(FILE *stream, const treadle_integral_report *report, double seconds) {
  fprintf(stream, "status       %s\n", treadle_verdict_name(report->verdict));
  fprintf(stream, "method       %s\n", report->method);
  fprintf(stream, "evaluations  %" PRId64 "\n", report->evaluations);
  fprintf(stream, "device       %s\n", report->device);
  fprintf(stream, "time         %.3f s\n", seconds);
}

void json_integral(json_writer *json, const treadle_integral_report *report, double seconds) {
  json_number(json, "value", report->value);
  json_number(json, "error", report->error);
  json_work(json, report, seconds);
}

void json_work(json_writer *json, const treadle_integral_report *report, double seconds) {
  json_text(json, "status", treadle_verdict_name(report->verdict));
  json_text(json, "reason", report->reason[0] ? report->reason : NULL);
  json_text(json, "method", report->method);
  json_boolean(json, "statistical", report->statistical);
  json_boolean(json, "bounded", report->bounded);
  json_integer(json, "evaluations", report->evaluations);
  json_text(json, "device", report->device);
  json_number(json, "seconds", seconds);
}

void require_acceptable(const treadle_integral_report *report) {
  if (!is_acceptable(report->verdict))
    finish_out_of_tolerance("%s: %s", treadle_verdict_name(report->verdict), report->reason);
}
