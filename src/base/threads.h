/* How many threads to use. Every parallel region names its count, so the process's OpenMP settings are untouched. */
#ifndef TREADLE_BASE_THREADS_H
#define TREADLE_BASE_THREADS_H

#include "base/integers.h"

enum { MOST_THREADS = 1024 };

/* The least of the affinity mask, the cgroup quota and OMP_NUM_THREADS. */
int threads_default(void);

/* Keeps OpenMP usable in the child of a fork. */
void threads_guard_fork(void);

/* As many of `threads` as can each be given `grain` of the `work`, and at least one. */
static inline int threads_for(int threads, int64_t work, int64_t grain) {
  return (int)greatest(1, least(threads, work / grain));
}

#endif
