/* Heat by each method, with every kind of input and output file. */
#include "files.h"
#include "small_jobs.h"

#include <stdio.h>

static treadle_status solve_case(treadle_context *context, const small_job *job, double *figure) {
  treadle_heat_case *problem = NULL;
  treadle_heat_result *result = NULL;
  treadle_status status = treadle_heat_case_create(context, &problem);
  if (status == TREADLE_OK) status = treadle_heat_case_read(context, problem, job->details);
  if (status == TREADLE_OK) status = treadle_heat_case_set(context, problem, "probe", "0.25,0.5");
  if (status == TREADLE_OK) status = treadle_heat_run(context, problem, &result);
  if (status == TREADLE_OK) treadle_heat_result_probe(result, 0, NULL, figure, NULL);
  treadle_heat_result_destroy(result);
  treadle_heat_case_destroy(problem);
  return status;
}

#define PLATE "size = 1.5,1\ncells = 12,8\nxmin = FIXED:1.5\n"

/* A build without libpng cannot draw. */
static bool can_run(const small_job *job) {
  double figure = 0;
  treadle_context *context = cpu_context(1);
  bool succeeds = solve_case(context, job, &figure) == TREADLE_OK;
  if (!succeeds) CHECK_CONTAINS(treadle_context_message(context), "libpng");
  if (!succeeds) printf("left out: %s\n", treadle_context_message(context));
  treadle_context_destroy(context);
  return succeeds;
}

const small_job *heat_jobs(void) {
  static small_job jobs[] = {
      {"explicit steps", solve_case, "explicit.case", {"plate.npy", "plate-000.npy", "history.csv", "checkpoint"}, 0},
      {"implicit steps", solve_case, "implicit.case", {0}, 0},
      {"steady heat", solve_case, "steady.case", {0}, 0},
      {"restart and fields", solve_case, "restart.case", {"plate.csv", "plate.vtk", "plate.VTI"}, 0},
      {"picture", solve_case, "picture.case", {"plate.png"}, 0},
      {0}};
  write_text("first.case", PLATE "steps = 2\noutput = start.npy\ncheckpoint = start.checkpoint\n");
  CHECK(can_run(&(small_job){.details = "first.case"}));
  write_text("explicit.case", PLATE "initial = start.npy\ndiffusivity = 1 + 0.5*x\nsource = x*sin(t)\n"
                                    "ymax = convection:2:t\nhold = y < 0.1:2\nsteps = 4\ndt = 0.0005\n"
                                    "output = plate.npy\nsnapshots = 0.001\nhistory = history.csv\n"
                                    "history-times = every:0.001\ncheckpoint = checkpoint\n");
  write_text("implicit.case", PLATE "method = IMPLICIT\ntime = 0.01\nrtol = 0.1\nsource = sin(x*t)\n");
  write_text("steady.case", PLATE "steady\nestimate-error\nrtol = 1e-4\nconductivity = 1 + y\ntemperature-unit = C\n"
                                  "xmax = RADIATION:0.5:20 + flux:1\n");
  write_text("restart.case", PLATE "restart = start.checkpoint\nsteps = 3\n"
                                   "output = plate.csv\noutput = plate.vtk\noutput = plate.VTI\n");
  write_text("picture.case", PLATE "steps = 2\nprecision = float\noutput = plate.png\n");
  small_job *picture = &jobs[sizeof jobs / sizeof *jobs - 2];
  if (!can_run(picture)) picture->name = NULL;
  return jobs;
}
