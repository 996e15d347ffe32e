/* The choice of device counts work, never time, so the same integral takes the same path on every run. */
#include "integrate/job.h"

#include "backend/gpu.h"
#include "base/clock.h"

#include <stdio.h>

/* Starting CUDA and compiling a kernel, which the cache on disk often saves. */
#define GPU_EXTRA_SECONDS 0.5

/* One CPU thread's time for a unit of formula_cost(), and the units that placing and summing a point take. */
#define SECONDS_A_UNIT 0.25e-9
enum { UNITS_A_POINT = 2, UNITS_A_COORDINATE = 3, UNITS_A_CALLBACK = 100 };

job job_start(treadle_context *context, const treadle_integrate_options *options) {
  return (job){.context = context,
               .options = *options,
               .threads = context->threads,
               .table = &cpu_integration,
               .may_hand_over = context->device != DEVICE_CPU,
               .started = clock_seconds()};
}

void job_restart(job *work) {
  work->evaluations = 0;
  work->started = clock_seconds();
}

void job_name_device(const job *work, char *name, size_t room) {
  snprintf(name, room, work->on_gpu ? "gpu:%d" : "cpu", work->context->gpu_number);
}

double job_tolerance(const job *work, double value) {
  return fmax(work->options.absolute_tolerance, work->options.relative_tolerance * fabs(value));
}

bool job_can_afford(const job *work, int64_t evaluations, treadle_verdict *verdict) {
  const treadle_integrate_options *limits = &work->options;
  bool too_many = limits->most_evaluations && evaluations > limits->most_evaluations - work->evaluations;
  bool too_late = limits->most_seconds > 0 && clock_seconds() - work->started > limits->most_seconds;
  if (too_many || too_late) *verdict = too_many ? TREADLE_EVALUATION_LIMIT : TREADLE_TIME_LIMIT;
  return !too_many && !too_late;
}

double job_cost_seconds(const integrand *f, double evaluations) {
  int fixed = UNITS_A_POINT + UNITS_A_COORDINATE * f->dimensions + (f->callback ? UNITS_A_CALLBACK : 0);
  return evaluations * (fixed + formula_cost(f->weighted)) * SECONDS_A_UNIT;
}

/* Whether the job may go on without the GPU, which gave `status`. */
static bool excuses_gpu(job *work, treadle_status status) {
  treadle_context *context = work->context;
  if (context->device != DEVICE_AUTO || (status != TREADLE_ERROR_DEVICE && status != TREADLE_ERROR_DEVICE_MEMORY))
    return false;
  notify(context, TREADLE_NOTE, "%s; using the CPU", context->message);
  work->table = &cpu_integration;
  work->on_gpu = false;
  return true;
}

treadle_status job_move_to_gpu(job *work) {
  if (!work->may_hand_over) return TREADLE_OK;
  work->may_hand_over = false;
  if (work->context->device == DEVICE_AUTO && !gpu_is_installed()) return TREADLE_OK;
  treadle_status status = gpu_open_integration(work->context, &work->table);
  work->on_gpu = status == TREADLE_OK;
  return excuses_gpu(work, status) ? TREADLE_OK : status;
}

treadle_status job_expect(job *work, const integrand *f, double evaluations) {
  if (!work->may_hand_over || f->callback || f->is_passing) return TREADLE_OK;
  return job_expect_seconds(work, job_cost_seconds(f, evaluations) / work->threads);
}

treadle_status job_expect_seconds(job *work, double cpu_seconds) {
  if (!work->may_hand_over) return TREADLE_OK;
  double seconds = work->cpu_seconds + cpu_seconds;
  if (work->context->device == DEVICE_GPU || seconds > GPU_EXTRA_SECONDS) return job_move_to_gpu(work);
  if (work->cpu_seconds > GPU_EXTRA_SECONDS / 2 && gpu_is_installed()) gpu_start(work->context);
  return TREADLE_OK;
}

treadle_status job_begin_step(job *work, integrand *f, int64_t evaluations) {
  if (f->callback) work->threads = 1;
  TRY(job_expect(work, f, (double)evaluations));
  work->evaluations += evaluations;
  work->cpu_seconds += job_cost_seconds(f, (double)evaluations) / work->threads;
  return integrand_prepare(work->context, f, work->threads);
}

bool job_falls_back(job *work, treadle_status status) { return work->on_gpu && excuses_gpu(work, status); }

void finding_blame(finding *found, treadle_verdict verdict, const char *cause, const integrand *f,
                   const double *point) {
  found->verdict = verdict;
  found->cause = cause;
  found->has_place = point != NULL;
  if (point) integrand_locate(f, point, found->place);
}
