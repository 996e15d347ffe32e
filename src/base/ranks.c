#include "base/ranks.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/integers.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  RIDERS = 48,           /* numbers to be summed that fit the opening all-reduce: three for each of a block's fits */
  MOST_COUNT = 1 << 28,  /* in one all-reduce */
  GATHER_WORDS = 1 << 18 /* likewise, of a gathering */
};

/* Summed over the ranks. */
typedef struct {
  double failures, clock;
  double riders[RIDERS];
} opening;

static size_t bytes_of(int64_t count, treadle_number_type type) {
  return (size_t)count * (type == TREADLE_DOUBLE ? sizeof(double) : sizeof(float));
}

static treadle_status exchange(treadle_context *context, void *numbers, int64_t count, treadle_number_type type,
                               treadle_reduction reduction) {
  struct rank_group *group = context->ranks;
  for (int64_t first = 0; first < count; first += MOST_COUNT) {
    int64_t part = least(MOST_COUNT, count - first);
    group->calls++;
    group->bytes += (int64_t)bytes_of(part, type);
    group->has_failed = !group->all_reduce(group->user, (char *)numbers + bytes_of(first, type), part, type, reduction);
    if (group->has_failed) return FAIL(context, TREADLE_ERROR_DEVICE, "the ranks could not exchange their numbers");
  }
  return TREADLE_OK;
}

/* Gives all the status and the message of the first rank that failed. It allocates nothing, as memory may be why. */
static treadle_status share_failure(treadle_context *context, treadle_status own) {
  struct rank_group *group = context->ranks;
  double lead = own == TREADLE_OK ? 0 : group->count - group->rank;
  TRY(exchange(context, &lead, 1, TREADLE_DOUBLE, TREADLE_MAX));
  float news[MESSAGE_BYTES + 1] = {0};
  if (lead == group->count - group->rank) {
    for (int i = 0; context->message[i]; i++) news[i] = (unsigned char)context->message[i];
    news[MESSAGE_BYTES] = (float)own;
  }
  TRY(exchange(context, news, MESSAGE_BYTES + 1, TREADLE_FLOAT, TREADLE_SUM));
  for (int i = 0; i < MESSAGE_BYTES; i++) context->message[i] = (char)(int)news[i];
  group->has_failed = true;
  return (treadle_status)news[MESSAGE_BYTES];
}

static treadle_status open_operation(treadle_context *context, treadle_status own, opening *open) {
  open->failures = own != TREADLE_OK;
  open->clock = context->ranks->rank == 0 ? clock_seconds() : 0;
  TRY(exchange(context, open, sizeof *open / sizeof(double), TREADLE_DOUBLE, TREADLE_SUM));
  context->ranks->clock = open->clock;
  return open->failures > 0 ? share_failure(context, own) : TREADLE_OK;
}

double ranks_clock(const treadle_context *context) { return context->ranks ? context->ranks->clock : clock_seconds(); }

treadle_status ranks_reduce(treadle_context *context, void *numbers, int64_t count, treadle_number_type type,
                            treadle_reduction reduction) {
  if (!context->ranks || count == 0) return TREADLE_OK;
  opening open = {0};
  bool rides = count <= RIDERS && type == TREADLE_DOUBLE && reduction == TREADLE_SUM;
  if (rides) memcpy(open.riders, numbers, bytes_of(count, type));
  TRY(open_operation(context, TREADLE_OK, &open));
  if (!rides) return exchange(context, numbers, count, type, reduction);
  memcpy(numbers, open.riders, bytes_of(count, type));
  return TREADLE_OK;
}

treadle_status ranks_copy_first(treadle_context *context, void *numbers, int64_t count, treadle_number_type type) {
  if (ranks_own(context) > 0) memset(numbers, 0, bytes_of(count, type));
  return ranks_reduce(context, numbers, count, type, TREADLE_SUM);
}

treadle_status ranks_count_up(treadle_context *context, int64_t own, int64_t *before, int64_t *total) {
  *before = *total = 0;
  for (int first = 0; first < ranks_count(context); first += RIDERS) {
    double counts[RIDERS] = {0};
    int place = ranks_own(context) - first;
    if (place >= 0 && place < RIDERS) counts[place] = (double)own;
    TRY(ranks_sum(context, counts, RIDERS));
    for (int i = 0; i < RIDERS; i++) {
      *total += (int64_t)counts[i];
      if (i < place) *before += (int64_t)counts[i];
    }
  }
  return TREADLE_OK;
}

/* Each byte is 0 on all ranks but one, so sums of whole words carry nothing. */
static treadle_status join_words(treadle_context *context, uint32_t *words, int64_t count) {
  double *numbers = allocate(least(count, GATHER_WORDS), sizeof *numbers);
  treadle_status status = numbers ? TREADLE_OK : OUT_OF_MEMORY(context);
  for (int64_t first = 0; status == TREADLE_OK && first < count; first += GATHER_WORDS) {
    int64_t part = least(GATHER_WORDS, count - first);
    for (int64_t i = 0; i < part; i++) numbers[i] = words[first + i];
    status = ranks_sum(context, numbers, part);
    for (int64_t i = 0; i < part; i++) words[first + i] = (uint32_t)numbers[i];
  }
  free(numbers);
  return status;
}

treadle_status ranks_gather(treadle_context *context, const void *own, int64_t bytes, void **all, int64_t *all_bytes) {
  int64_t before = 0;
  *all = NULL;
  TRY(ranks_count_up(context, bytes, &before, all_bytes));
  int64_t words = divide_up(*all_bytes, sizeof(uint32_t));
  *all = allocate_zeroed(words, sizeof(uint32_t));
  if (!*all) return OUT_OF_MEMORY(context);
  if (bytes > 0) memcpy((char *)*all + before, own, (size_t)bytes);
  return context->ranks ? join_words(context, *all, words) : TREADLE_OK;
}

treadle_status ranks_settle(treadle_context *context, treadle_status status) {
  if (!context->ranks) return status;
  if (!context->ranks->has_failed) status = open_operation(context, status, &(opening){0});
  context->ranks->has_failed = false;
  return status;
}

treadle_status treadle_ranks_agree(treadle_context *context, treadle_status status, const char *message) {
  if (status != TREADLE_OK && message != context->message) set_message(context, "%s", message ? message : "");
  return ranks_settle(context, status);
}

treadle_status treadle_context_join(treadle_context *context, int rank, int ranks, treadle_all_reduce *all_reduce,
                                    void *user) {
  if (rank < 0 || rank >= ranks) return FAIL(context, TREADLE_ERROR_ARGUMENT, "there is no rank %d of %d", rank, ranks);
  if (ranks > 1 && !all_reduce) return FAIL(context, TREADLE_ERROR_ARGUMENT, "the all-reduce is NULL");
  struct rank_group *group = ranks > 1 ? allocate(1, sizeof *group) : NULL;
  if (ranks > 1 && !group) return OUT_OF_MEMORY(context);
  if (group) *group = (struct rank_group){rank, ranks, all_reduce, .user = user};
  free(context->ranks);
  context->ranks = group;
  return TREADLE_OK;
}

void treadle_ranks_traffic(const treadle_context *context, int64_t *calls, int64_t *bytes) {
  if (calls) *calls = context->ranks ? context->ranks->calls : 0;
  if (bytes) *bytes = context->ranks ? context->ranks->bytes : 0;
}
