#include "integrate/qmc/importance.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
  LEARNING_ROUNDS = 5,
  LEARNING_BLOCKS = 256, /* 512 samples for each cell */
  SAMPLES_AN_AXIS = 8,   /* effective ones that it takes to move halfway to what they suggest */
  PROBE_BLOCKS = 16,
  /* A place is covered thinly if the samples there are sparser than so many points of its probe would be. */
  SURE_SAMPLES = 1024,
  /* A core is also unseen if a sample there would be this much larger than any so far. */
  TOWERING = 1024
};

/* No cell loses all its share in one round, since its mass may only have been missed. */
#define LEAST_CAUTION 0.1

/* A bell's scale, as a share of the width at half height. It is narrow, so that a ball still fills much of it. */
#define BELL_SCALE 0.3

/* A ridge has mass beyond half height too, which no probe follows along its length. */
#define SKIRT 4.0

/* A peak wider than this share of an axis needs no bell there. */
#define BROAD 0.25

/* Replaces the samples by their squares, scaled, and returns how many equal ones they are worth. */
static double square_samples(double *samples, int count) {
  double largest = 0, sum = 0, squares = 0;
  for (int i = 0; i < count; i++) largest = fmax(largest, fabs(samples[i]));
  if (largest == 0) return 0;
  for (int i = 0; i < count; i++) {
    double size = fabs(samples[i]) / largest;
    sum += size;
    squares += samples[i] = size * size;
  }
  return sum * sum / squares;
}

static void sum_by_cell(const sequence_task *task, int axis, const double *samples, double *sums) {
  const lattice_axis *table = &task->axes[axis];
  double by_entry[2 * LATTICE_CELLS] = {0}; /* twice round, so that no block wraps */
  for (int64_t block = 0; block < task->blocks; block++, samples += LATTICE_CELLS) {
    double *run = by_entry + lattice_block_phase(table, task->shifts[axis], sequence_position(task, block)).entry;
    for (int i = 0; i < LATTICE_CELLS; i++) run[i] += samples[i];
  }
  for (int entry = 0; entry < 2 * LATTICE_CELLS; entry++) sums[warp_cell_of_entry(table, entry)] += by_entry[entry];
}

static treadle_status learn_once(qmc_run *run, int blur, sampler *s, double *samples) {
  sequence_task task;
  TRY(sampler_draw(run, s, LEARNING_BLOCKS, samples, &task));
  double effective = square_samples(samples, LEARNING_BLOCKS * LATTICE_CELLS);
  double caution = fmax(LEAST_CAUTION, 1 / (1 + effective / (SAMPLES_AN_AXIS * sqrt(run->dimensions))));
  for (int v = 0; v < run->dimensions; v++) {
    double squares[WARP_CELLS] = {0};
    sum_by_cell(&task, v, samples, squares);
    warp_refine(&s->warps[v], squares, blur, caution);
  }
  return TREADLE_OK;
}

treadle_status importance_learn(qmc_run *run, int blur, sampler *s) {
  double *samples = allocate(LEARNING_BLOCKS * LATTICE_CELLS, sizeof *samples);
  treadle_status status = samples ? TREADLE_OK : OUT_OF_MEMORY(run->work->context);
  for (int round = 0; round < LEARNING_ROUNDS && status == TREADLE_OK && !run->has_stopped; round++)
    status = learn_once(run, blur, s, samples);
  free(samples);
  return status;
}

static warp_bell bell_over(const qmc_run *run, const peak *top, int axis, double share) {
  bool is_broad = top->widths[axis] > BROAD * run_range(run, axis);
  return (warp_bell){top->centre.x[axis], is_broad ? INFINITY : BELL_SCALE * top->widths[axis], share};
}

static bool is_covered_thinly(double jacobian, int level, double probe_jacobian) {
  return jacobian / level_samples(level) > probe_jacobian / SURE_SAMPLES;
}

static treadle_status probe_with(qmc_run *run, sampler *probe, sampler *const *samplers, int count) {
  enum { POINTS = PROBE_BLOCKS * LATTICE_CELLS };
  double samples[POINTS];
  sequence_task task;
  TRY(sampler_draw(run, probe, PROBE_BLOCKS, samples, &task));
  for (int i = 0; i < POINTS; i++) {
    if (samples[i] == 0) continue;
    box_point at;
    sequence_point(&task, run->dimensions, 0, i + 1, at.x);
    double probe_jacobian = sampler_jacobian(run, probe, &at);
    for (int k = 0; k < count; k++) {
      double jacobian = sampler_jacobian(run, samplers[k], &at);
      for (int level = FIRST_LEVEL; level <= LAST_LEVEL && is_covered_thinly(jacobian, level, probe_jacobian); level++)
        samplers[k]->unseen[level] += fabs(samples[i]) / POINTS;
    }
  }
  return TREADLE_OK;
}

treadle_status importance_probe(qmc_run *run, const peak *top, sampler *const *samplers, int count) {
  sampler *probe = NULL;
  treadle_status status = sampler_create(run, NULL, &probe);
  for (int v = 0; status == TREADLE_OK && v < run->dimensions; v++) {
    warp_bell bell = bell_over(run, top, v, 1);
    warp_around(&probe->warps[v], run->over->lower[v], run->over->upper[v], &bell, 1);
  }
  if (status == TREADLE_OK) status = probe_with(run, probe, samplers, count);
  sampler_destroy(probe);
  return status;
}

double importance_unseen_core(const qmc_run *run, const peak *top, const sampler *s, int level) {
  double jacobian = sampler_jacobian(run, s, &top->centre), volume = top->elongation;
  for (int v = 0; v < run->dimensions; v++) volume *= top->widths[v];
  /* A map that crowds round the centre of a slanting ridge does nothing for the rest of its length. */
  jacobian = fmin(jacobian * top->elongation, fmax(jacobian, run_volume(run)));
  bool towers = top->height * jacobian > TOWERING * s->estimates[level].largest;
  if (!towers && !is_covered_thinly(jacobian, level, volume)) return 0;
  return top->height * fmin(SKIRT * volume, SLIVER_SAMPLES * jacobian / level_samples(level));
}

void importance_seed(const qmc_run *run, const peak_list *peaks, const double *shares, double level_share, sampler *s) {
  for (int v = 0; v < run->dimensions; v++) {
    warp_bell bells[MOST_PEAKS + 1];
    int count = 0;
    for (int i = 0; i < peaks->count; i++)
      if (shares[i] > 0) bells[count++] = bell_over(run, &peaks->items[i], v, shares[i]);
    if (level_share > 0) bells[count++] = (warp_bell){0, INFINITY, level_share};
    warp_around(&s->warps[v], run->over->lower[v], run->over->upper[v], bells, count);
  }
}
