/* Sums over a lattice sequence on the CPU. Threads take shares of replicates, each with a tally of its own. */
#include "backend/sequence.h"

#include "backend/cpu/kernels.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum {
  BLOCK_GRAIN = 16,     /* blocks that pay for waking a thread */
  SHARES_PER_THREAD = 4 /* so that a thread that is held up delays the rest little */
};

typedef struct {
  const cpu_kernels *kernels;
  const integrand *f;
  const sequence_task *task;
  int parts;                     /* of each replicate */
  double (*rows)[LATTICE_CELLS]; /* for each thread: values, weights, and the places along each axis */
  sample_tally *tallies;         /* for each share */
} summation;

/* False if the callback cancelled. */
static bool sum_share(const summation *work, int share, int thread) {
  const sequence_task *task = work->task;
  int dimensions = work->f->dimensions, replicate = share / work->parts, part = share % work->parts;
  double(*rows)[LATTICE_CELLS] = work->rows + thread * (dimensions + 2);
  double *values = rows[0], *weights = rows[1];
  const double *variables[TREADLE_MOST_DIMENSIONS];
  for (int v = 0; v < dimensions; v++) variables[v] = rows[2 + v];

  sample_tally tally = {0};
  int64_t end = share_start(task->blocks, part + 1, work->parts);
  for (int64_t block = share_start(task->blocks, part, work->parts); block < end; block++) {
    work->kernels->place_block(task->axes, task->shifts + replicate * dimensions, dimensions,
                               sequence_position(task, block), (double *)(rows + 2), weights);
    if (!integrand_evaluate(work->f, thread, variables, LATTICE_CELLS, values)) return false;
    work->kernels->tally_block(values, weights, block * LATTICE_CELLS + 1, &tally);
    if (task->samples) memcpy(task->samples + (replicate * task->blocks + block) * LATTICE_CELLS, values, sizeof *rows);
  }
  work->tallies[share] = tally;
  return true;
}

static treadle_status sum_shares(treadle_context *context, int threads, const summation *work) {
  int shares = work->task->replicates * work->parts;
  bool going = true;
#pragma omp parallel for num_threads(threads) schedule(dynamic) reduction(&& : going)
  for (int share = 0; share < shares; share++) going = going && sum_share(work, share, omp_get_thread_num());
  if (!going) return FAIL(context, TREADLE_CANCELLED, "cancelled");

  memset(work->task->tallies, 0, (size_t)work->task->replicates * sizeof(sample_tally));
  for (int share = 0; share < shares; share++)
    tally_merge(&work->task->tallies[share / work->parts], &work->tallies[share]);
  return TREADLE_OK;
}

treadle_status cpu_sum_sequence(treadle_context *context, int threads, const integrand *f, sequence_task *task) {
  threads = f->callback ? 1 : threads_for(threads, task->replicates * task->blocks, BLOCK_GRAIN);
  summation work = {cpu_best_kernels(), f, task,
                    .parts = (int)divide_up(threads * SHARES_PER_THREAD, task->replicates)};
  work.rows = allocate(threads * (f->dimensions + 2), sizeof *work.rows);
  work.tallies = allocate_zeroed(task->replicates * work.parts, sizeof *work.tallies);
  treadle_status status = work.rows && work.tallies ? sum_shares(context, threads, &work) : OUT_OF_MEMORY(context);
  free(work.rows);
  free(work.tallies);
  return status;
}
