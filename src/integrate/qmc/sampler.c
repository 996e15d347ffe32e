#include "integrate/qmc/sampler.h"

#include "base/memory.h"
#include "integrate/qmc/hazards.h"

#include <stdlib.h>
#include <string.h>

/* Short enough to keep a time limit and to cancel promptly. */
#define STEP_SECONDS 0.05

/* One thread's time to place a coordinate, and the threads that even a card with slow doubles is worth. */
#define COORDINATE_SECONDS 1e-9
enum { GPU_THREADS = 100 };

treadle_status sampler_create(qmc_run *run, const sampler *model, sampler **result) {
  sampler *s = *result = allocate_zeroed(1, sizeof *s);
  if (!s) return OUT_OF_MEMORY(run->work->context);
  s->level = FIRST_LEVEL - 1;
  s->warps = allocate(run->dimensions, sizeof *s->warps);
  s->axes = allocate(run->dimensions, sizeof *s->axes);
  if (!s->warps || !s->axes) return OUT_OF_MEMORY(run->work->context);
  for (int v = 0; v < run->dimensions; v++) warp_uniform(&s->warps[v], run->over->lower[v], run->over->upper[v]);
  if (model) memcpy(s->warps, model->warps, (size_t)run->dimensions * sizeof *s->warps);
  return TREADLE_OK;
}

void sampler_destroy(sampler *s) {
  if (!s) return;
  free(s->warps);
  free(s->axes);
  free(s);
}

double sampler_jacobian(const qmc_run *run, const sampler *s, const box_point *at) {
  double jacobian = 1;
  for (int v = 0; v < run->dimensions; v++) jacobian *= warp_jacobian(&s->warps[v], at->x[v]);
  return jacobian;
}

static void tabulate_and_shift(qmc_run *run, sampler *s, int replicates) {
  for (int v = 0; v < run->dimensions; v++) warp_tabulate(&s->warps[v], v, &s->axes[v]);
  for (int i = 0; i < replicates * run->dimensions; i++) s->shifts[i] = run_random_bits(run);
}

/* The blocks of the whole lattice that has so many. */
static sequence_task lattice_task(const sampler *s, int replicates, int64_t blocks) {
  uint64_t stride = (UINT64_C(1) << LATTICE_CELL_SHIFT) / (uint64_t)blocks;
  return (sequence_task){s->axes, s->shifts, replicates, .stride = stride, .blocks = blocks};
}

static treadle_status run_task(qmc_run *run, sequence_task *task) {
  int64_t evaluations = task->replicates * task->blocks * LATTICE_CELLS;
  if (run_can_afford(run, evaluations)) JOB_RUN(run->work, sum_sequence, &run->over->f, evaluations, task);
  return TREADLE_OK;
}

treadle_status sampler_draw(qmc_run *run, sampler *s, int64_t blocks, double *samples, sequence_task *task) {
  sample_tally tally;
  tabulate_and_shift(run, s, 1);
  *task = lattice_task(s, 1, blocks);
  sequence_task drawing = *task;
  drawing.tallies = &tally;
  drawing.samples = samples;
  TRY(run_task(run, &drawing));
  for (int64_t i = 0; i < blocks * LATTICE_CELLS; i++)
    if (run->has_stopped || !isfinite(samples[i])) samples[i] = 0;
  return TREADLE_OK;
}

/* Of each replicate's faults in a step, the first stands for the rest. */
static treadle_status absorb_step(qmc_run *run, sampler *s, const sequence_task *task) {
  double mass = 0;
  for (int r = 0; r < REPLICATES; r++) {
    const sample_tally *tally = &task->tallies[r];
    tally_merge(&s->tallies[r], tally);
    mass += tally->magnitude / (double)(REPLICATES * task->blocks * LATTICE_CELLS);
    if (tally->largest <= s->largest) continue;
    s->largest = tally->largest;
    sequence_point(task, run->dimensions, r, tally->largest_number, s->largest_place.x);
  }
  for (int r = 0; r < REPLICATES && !run->has_stopped; r++) {
    if (!task->tallies[r].faults) continue;
    box_point fault = {{0}};
    bool is_negligible = false;
    sequence_point(task, run->dimensions, r, task->tallies[r].first_fault_number, fault.x);
    TRY(hazards_judge_fault(run, &fault, s->largest > 0 ? &s->largest_place : &fault, mass, &is_negligible));
    if (!is_negligible) s->lone_faults += (double)task->tallies[r].faults;
  }
  return TREADLE_OK;
}

static int64_t blocks_in_a_step(const qmc_run *run) {
  double point_seconds = job_cost_seconds(&run->over->f, 1) + COORDINATE_SECONDS * run->dimensions;
  double points = STEP_SECONDS * (run->work->on_gpu ? GPU_THREADS : run->work->threads) / point_seconds;
  return (int64_t)ceil(points / (REPLICATES * LATTICE_CELLS));
}

static int compare_numbers(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static level_estimate summarise(const sampler *s, int level) {
  double means[REPLICATES], largest[REPLICATES], scatter = 0;
  sample_tally all = {0};
  for (int r = 0; r < REPLICATES; r++) {
    means[r] = ldexp(s->tallies[r].sum + s->tallies[r].lost, -level);
    largest[r] = s->tallies[r].largest;
    tally_merge(&all, &s->tallies[r]);
  }
  double value = (all.sum + all.lost) / level_samples(level);
  for (int r = 0; r < REPLICATES; r++) scatter = hypot(scatter, means[r] - value);
  qsort(largest, REPLICATES, sizeof *largest, compare_numbers);
  return (level_estimate){.value = value,
                          .standard_error = scatter / sqrt(REPLICATES * (REPLICATES - 1)),
                          .mass = all.magnitude / level_samples(level),
                          .largest = all.largest,
                          .typical_largest = largest[REPLICATES / 2],
                          .lone_faults = s->lone_faults};
}

/* A level's new blocks lie halfway between the old. */
static treadle_status add_level(qmc_run *run, sampler *s, double progress) {
  bool is_first = s->level < FIRST_LEVEL;
  if (is_first) tabulate_and_shift(run, s, REPLICATES);
  const sequence_task whole = lattice_task(s, REPLICATES, is_first ? 1 : INT64_C(1) << (s->level - FIRST_LEVEL));
  if (!run_can_afford(run, whole.blocks * REPLICATES * LATTICE_CELLS)) return TREADLE_OK;

  sample_tally tallies[REPLICATES] = {{0}};
  sequence_task step = whole;
  step.tallies = tallies;
  for (int64_t done = 0; done < whole.blocks && !run->has_stopped; done += step.blocks) {
    step.origin = sequence_position(&whole, done) + (is_first ? 0 : whole.stride / 2);
    step.blocks = least(whole.blocks - done, blocks_in_a_step(run));
    TRY(run_task(run, &step));
    if (!run->has_stopped) TRY(absorb_step(run, s, &step));
    TRY(report_progress(run->work->context, "integrate", progress));
  }
  if (run->has_stopped) return TREADLE_OK;
  level_estimate estimate = summarise(s, s->level + 1);
  if (isfinite(estimate.mass))
    s->estimates[++s->level] = estimate;
  else
    run_stop(run, TREADLE_NOT_FINITE, "the sum overflows; the integrand is largest", &s->largest_place);
  return TREADLE_OK;
}

treadle_status sampler_advance(qmc_run *run, sampler *s, int level, double progress) {
  while (s->level < level && !run->has_stopped) TRY(add_level(run, s, progress));
  return TREADLE_OK;
}
