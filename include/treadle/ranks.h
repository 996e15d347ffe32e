/* Several processes that train one model, each on its own rows. The library knows them only by an all-reduce.
 *
 * Once a context has joined others, these calls are collective: every rank makes them, in the same order and with the
 * same options, and all get the same status, message, report and model.
 *   treadle_dataset_read_with(), unless its `share` is TREADLE_SHARE_NONE
 *   treadle_train() and treadle_validate(), whose data sets and row weights are the rank's own, and may have no rows
 *   treadle_ranks_agree()
 * A failure or a cancellation on any rank ends the call on all, with the message of the first rank that failed. */
#ifndef TREADLE_RANKS_H
#define TREADLE_RANKS_H

#include "treadle/vector.h"

typedef enum treadle_reduction { TREADLE_SUM = 0, TREADLE_MAX = 1 } treadle_reduction;

/* Replaces each of `count` numbers in the host's memory by its sum or its greatest value over the ranks, with the same
 * bits on all. `count` is below 2^31. It is called only on the thread that called the library. False is a failure. */
typedef bool treadle_all_reduce(void *user, void *numbers, int64_t count, treadle_number_type type,
                                treadle_reduction reduction);

/* Ranks count from 0, and their rows follow each other in that order. With one rank the context is alone again. */
TREADLE_API treadle_status treadle_context_join(treadle_context *context, int rank, int ranks,
                                                treadle_all_reduce *all_reduce, void *user);

/* Shares the outcome of the caller's own work. `message` is read unless `status` is TREADLE_OK. A rank that has failed
 * may call this in the place of whatever collective call comes next, which then fails on the others. */
TREADLE_API treadle_status treadle_ranks_agree(treadle_context *context, treadle_status status, const char *message);

/* For the ranks of one machine, which take its cards in turn: the GPU that the context's device setting uses, under
 * "auto" too, becomes number `turn` modulo their count. It does nothing for "cpu", or where there is no card. */
TREADLE_API treadle_status treadle_ranks_take_card(treadle_context *context, int turn);

/* What this rank has asked of its all-reduce so far. Either pointer may be NULL. */
TREADLE_API void treadle_ranks_traffic(const treadle_context *context, int64_t *calls, int64_t *bytes);

#endif
