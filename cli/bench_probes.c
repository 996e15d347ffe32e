#include "bench_probes.h"

#include "console.h"
#include "progress.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define TRIAL_SECONDS 0.25  /* that the largest trial should take, with making its input and checking its answer */
#define BATCH_SECONDS 0.002 /* beside which one wait for the card is nothing */
#define MOST_GROWTH 16.0    /* from one trial to the next, since a small one may have run from the cache */
#define LEAST_GROWTH 1.5    /* that is worth another trial */

enum { BATCHES = 3, STARTS = 2 /* the first may have to read the driver from disk */ };

#define POWER_OF_TWO(exponent) (INT64_C(1) << (exponent))

/* The greatest sizes overflow any cache, and need under 1 GB. */
const probe probes[PROBES] = {
    {"memory", "memory", "B/s", NULL, false, POWER_OF_TWO(22), POWER_OF_TWO(28), try_memory},
    {"upload", "upload", "B/s", NULL, true, POWER_OF_TWO(23), POWER_OF_TWO(27), try_upload},
    {"download", "download", "B/s", NULL, true, POWER_OF_TWO(23), POWER_OF_TWO(27), try_download},
    {"products", "sparse products", " entries/s", "entries, for 1,000 products", false, POWER_OF_TWO(17),
     POWER_OF_TWO(25), try_products},
    {"training", "training", " entries/s", "entries", false, POWER_OF_TWO(17), POWER_OF_TWO(25), try_training},
    {"heat", "heat", " updates/s", "cell updates", false, POWER_OF_TWO(22), POWER_OF_TWO(38), try_heat},
    {"integration", "integration", " points/s", "points", false, POWER_OF_TWO(18), POWER_OF_TWO(38), try_integration},
};

static treadle_status time_batch(treadle_context *context, timed_step *step, void *data, int calls, double *seconds) {
  treadle_status status = treadle_context_wait(context);
  double started = seconds_now();
  for (int call = 0; status == TREADLE_OK && call < calls; call++) status = step(context, data);
  if (status == TREADLE_OK) status = treadle_context_wait(context);
  *seconds = (seconds_now() - started) / calls;
  return status;
}

treadle_status time_step(treadle_context *context, timed_step *step, void *data, double *seconds) {
  enum { MOST_CALLS = 64 };
  treadle_status status = time_batch(context, step, data, 1, seconds);
  for (int batch = 0; status == TREADLE_OK && batch < BATCHES; batch++) {
    double each = INFINITY;
    status = time_batch(context, step, data, (int)fmin(MOST_CALLS, ceil(BATCH_SECONDS / *seconds)), &each);
    *seconds = fmin(*seconds, each);
  }
  return status;
}

/* Returns false if the card could not do it. That is news unless a smaller trial has already given a figure. */
static bool add_trial(treadle_context *context, const char *device, const probe *what, int64_t size, measure *found) {
  trial result = {0};
  treadle_status status = what->run(context, size, &result);
  if (found->exists && (status == TREADLE_ERROR_MEMORY || status == TREADLE_ERROR_DEVICE_MEMORY)) return false;
  if (status == TREADLE_ERROR_DEVICE || status == TREADLE_ERROR_DEVICE_MEMORY) {
    print_note("cannot measure %s on %s: %s", what->title, device, treadle_context_message(context));
    found->exists = false;
    return false;
  }
  require(context, status);
  if (!result.is_right) fail("%s gave a wrong answer for %s, at a size of %.0f", device, what->title, result.size);
  *found = (measure){true, found->exists ? found->first_seconds : result.job_seconds, result};
  return true;
}

/* The first trial's time says little of the next one's, since it may have compiled a kernel. */
measure take_measure(treadle_context *context, const char *device, const probe *what) {
  measure found = {0};
  if (!add_trial(context, device, what, what->least_size, &found)) return found;
  for (double size = (double)what->least_size, growth = LEAST_GROWTH; growth >= LEAST_GROWTH;) {
    size *= growth;
    double started = seconds_now();
    if (!add_trial(context, device, what, (int64_t)size, &found)) break;
    growth = fmin(fmin(MOST_GROWTH, (double)what->most_size / size), TRIAL_SECONDS / (seconds_now() - started));
  }
  return found;
}

static bool sums_a_zero(treadle_context *context) {
  treadle_vector *zero = NULL;
  double sum = NAN;
  return treadle_vector_create(context, TREADLE_FLOAT, 1, 1, &zero) == TREADLE_OK &&
         treadle_vector_sum(context, zero, &sum) == TREADLE_OK && sum == 0;
}

double measure_start(treadle_context *context) {
  signal(SIGCHLD, SIG_DFL); /* if the caller ignores it, there would be no status to wait for */
  double best = INFINITY;
  for (int start = 0; start < STARTS; start++) {
    double started = seconds_now();
    int status = 0;
    pid_t child = fork();
    if (child == 0) _exit(!sums_a_zero(context));
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0) return NAN;
    best = fmin(best, seconds_now() - started);
  }
  return best;
}
