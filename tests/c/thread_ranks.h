/* Threads that stand for ranks. Their all-reduce checks that all of them asked for the same thing. */
#ifndef TREADLE_TESTS_THREAD_RANKS_H
#define TREADLE_TESTS_THREAD_RANKS_H

#include "treadle/treadle.h"

enum { MOST_THREAD_RANKS = 4 };

typedef void rank_work(treadle_context *context, int rank, void *data);

/* Returns when all have ended. Rank 0 has the device that is named, and the others the CPU. */
void run_as_ranks(int ranks, const char *first_device, rank_work *work, void *data);

#endif
