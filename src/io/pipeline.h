/* Runs a stream of tasks on many threads, and hands their results in order to the thread that called.
 *
 *   claim    one task at a time, in order, on any thread
 *   work     many tasks at once, on the thread that claimed each
 *   commit   in order, on the calling thread, which works too while nothing is ready
 *
 * Results wait in a ring of slots. So memory is bounded, a slow task does not stall the others, and nothing that
 * a commit sees depends on the thread count. */
#ifndef TREADLE_IO_PIPELINE_H
#define TREADLE_IO_PIPELINE_H

#include "base/context.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* Aligns a worker's or a slot's state, so that no two share a cache line. allocate() honours it. */
#define OWN_CACHE_LINE _Alignas(64)

typedef struct {
  int64_t number; /* from 0 */
  int worker;     /* below the thread count: names scratch space, which is free again when the work is done */
  int slot;       /* below pipeline_slots(): names the result, which is kept until its commit */
} pipeline_task;

typedef struct {
  void *job;
  bool (*claim)(void *job, const pipeline_task *task); /* false when there is no such task */
  void (*work)(void *job, const pipeline_task *task);
  treadle_status (*commit)(void *job, int64_t number, int slot); /* may use the context; a failure ends the run */
  /* For a claim that may wait on a pipe, else NULL. The caller then reports progress while it waits, and sets this
   * when the run fails. */
  atomic_bool *abandoned;
} pipeline_stages;

/* Four a thread keep the others busy while the caller is held up by a task or two of its own. */
static inline int pipeline_slots(int threads) { return threads == 1 ? 1 : 4 * threads; }

/* Zeroed states for workers or slots, to be released with free(). NULL when memory runs out. */
void *pipeline_allocate(int count, size_t state_bytes);

treadle_status pipeline_run(treadle_context *context, int threads, const pipeline_stages *stages);

#endif
