/* treadle integrate: one integral of a formula, a sweep of them, or the integral of samples. */
#include "integrate.h"

#include "commands.h"
#include "integrate_report.h"
#include "progress.h"

static void integrate_once(treadle_context *context, const integrate_request *request,
                           const integrate_problem *problem) {
  treadle_integral_report report = TREADLE_INTEGRAL_REPORT_INIT;
  double started = seconds_now();
  require_integral(context,
                   treadle_integrate(context, &problem->integral, problem->parameters, &request->options, &report),
                   &problem->integral);
  double seconds = seconds_now() - started;
  if (request->line.json) {
    json_writer json = {0};
    json_open_object(&json, NULL);
    json_integral(&json, &report, seconds);
    json_close_object(&json);
  } else {
    print_integral(stdout, &report, seconds, request->quiet);
  }
  require_acceptable(&report);
}

void run_integrate(treadle_context *context, char **words) {
  integrate_request request = read_integrate_request(context, words);
  progress_follow(context, request.quiet);
  if (request.samples_path) {
    integrate_samples(context, &request);
    return;
  }
  integrate_problem problem = read_integrate_problem(context, &request.line.formulas);
  if (is_sweep(&request))
    integrate_sweep(context, &request, &problem);
  else
    integrate_once(context, &request, &problem);
}
