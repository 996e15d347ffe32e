/* What the ranks of treadle/ranks.h do together. For a context that is alone, each of these is a success that changes
 * nothing, so callers need not ask.
 *
 * Every operation begins with one small all-reduce of a fixed size, which also tells whether a rank has failed. So a
 * rank may return early from anywhere, if its public call then ends in ranks_settle(). */
#ifndef TREADLE_BASE_RANKS_H
#define TREADLE_BASE_RANKS_H

#include "base/context.h"
#include "treadle/ranks.h"

#include <stddef.h>

struct rank_group {
  int rank, count;
  treadle_all_reduce *all_reduce;
  void *user;
  bool has_failed; /* all know of it, so there is nothing left to settle */
  double clock;    /* the first rank's, at the last operation */
  int64_t calls, bytes;
};

static inline int ranks_count(const treadle_context *context) { return context->ranks ? context->ranks->count : 1; }
static inline int ranks_own(const treadle_context *context) { return context->ranks ? context->ranks->rank : 0; }
static inline bool ranks_are_many(const treadle_context *context) { return context->ranks != NULL; }

/* Like clock_seconds(), but the same on every rank, so that all can decide by it. */
double ranks_clock(const treadle_context *context);

treadle_status ranks_reduce(treadle_context *context, void *numbers, int64_t count, treadle_number_type type,
                            treadle_reduction reduction);

static inline treadle_status ranks_sum(treadle_context *context, double *numbers, int64_t count) {
  return ranks_reduce(context, numbers, count, TREADLE_DOUBLE, TREADLE_SUM);
}

static inline treadle_status ranks_max(treadle_context *context, double *numbers, int64_t count) {
  return ranks_reduce(context, numbers, count, TREADLE_DOUBLE, TREADLE_MAX);
}

/* Gives every rank the first's numbers. */
treadle_status ranks_copy_first(treadle_context *context, void *numbers, int64_t count, treadle_number_type type);

/* The sum of `own` over the ranks before this one, and over all. */
treadle_status ranks_count_up(treadle_context *context, int64_t own, int64_t *before, int64_t *total);

/* Joins every rank's bytes, in their order, in a new array that the caller frees after a failure too. */
treadle_status ranks_gather(treadle_context *context, const void *own, int64_t bytes, void **all, int64_t *all_bytes);

/* Ends a collective call, whose outcome here was `status`. Returns the outcome for all, and leaves its message. */
treadle_status ranks_settle(treadle_context *context, treadle_status status);

#endif
