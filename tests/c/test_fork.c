/* In the child of a fork the library works, or on a GPU may return an error. It never hangs. */
#include "check.h"
#include "whole_job.h"

#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 60 };

/* The status of the job in a child, which also checks that a success finds the parent's objective. */
static treadle_status run_in_child(treadle_context *context, double objective) {
  enum { FIRST_STATUS = 100 }; /* clear of the exit status of a failed check */
  pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    alarm(PATIENCE_SECONDS);
    treadle_train_report report = TREADLE_TRAIN_REPORT_INIT;
    treadle_status status = whole_job_run(context, &report);
    if (status == TREADLE_OK) CHECK_CLOSE(report.objective, objective, 0);
    treadle_context_destroy(context);
    _exit(FIRST_STATUS + (int)status);
  }
  int outcome = 0;
  CHECK_EQUAL(waitpid(child, &outcome, 0), child);
  CHECK(WIFEXITED(outcome) && WEXITSTATUS(outcome) >= FIRST_STATUS);
  return (treadle_status)(WEXITSTATUS(outcome) - FIRST_STATUS);
}

static double objective_of_job(treadle_context *context) {
  treadle_train_report report = TREADLE_TRAIN_REPORT_INIT;
  CHECK_OK(context, whole_job_run(context, &report));
  return report.objective;
}

static void parent_and_child_both_go_on_with_threads(void) {
  treadle_context *context = whole_job_context();
  double objective = objective_of_job(context);
  CHECK_EQUAL(run_in_child(context, objective), TREADLE_OK);
  CHECK_CLOSE(objective_of_job(context), objective, 0);
  treadle_context_destroy(context);
}

static void a_child_survives_a_start_of_cuda_in_flight(void) {
  treadle_context *context = whole_job_context();
  double objective = objective_of_job(context);
  CHECK_OK(context, treadle_context_set_device(context, "gpu"));
  treadle_train_warm_up(context, 0);
  CHECK_OK(context, treadle_context_set_device(context, "cpu"));
  CHECK_EQUAL(run_in_child(context, objective), TREADLE_OK);
  treadle_context_destroy(context);
}

static void a_child_that_demands_the_gpu_gets_an_answer(void) {
  treadle_context *context = whole_job_context();
  CHECK_OK(context, treadle_context_set_device(context, "gpu"));
  double objective = treadle_device_check(context) == TREADLE_OK ? objective_of_job(context) : 0;
  treadle_status status = run_in_child(context, objective);
  CHECK(status == TREADLE_OK || status == TREADLE_ERROR_DEVICE);
  treadle_context_destroy(context);
}

int main(void) {
  whole_job_set_up();
  RUN(parent_and_child_both_go_on_with_threads);
  RUN(a_child_survives_a_start_of_cuda_in_flight);
  RUN(a_child_that_demands_the_gpu_gets_an_answer);
}
