#include "thread_ranks.h"

#include "backend/sweeps.h"
#include "files.h"

#include <pthread.h>
#include <string.h>

typedef struct {
  vectors numbers;
  treadle_reduction reduction;
} request;

typedef struct {
  int ranks;
  pthread_barrier_t barrier;
  request requests[MOST_THREAD_RANKS];
  const char *first_device;
  rank_work *work;
  void *data;
} team;

typedef struct {
  team *team;
  int rank;
} member;

static void reduce_requests(const team *all) {
  const request *first = all->requests;
  number_type type = first->numbers.type;
  for (const request *other = first + 1; other < first + all->ranks; other++) {
    CHECK_EQUAL(other->numbers.stride, first->numbers.stride);
    CHECK(other->numbers.type == type && other->reduction == first->reduction);
    for (int64_t i = 0; i < first->numbers.stride; i++) {
      double a = get(first->numbers, i, type), b = get(other->numbers, i, type);
      put(first->numbers, i, type, first->reduction == TREADLE_SUM ? a + b : fmax(a, b));
    }
  }
  for (const request *other = first + 1; other < first + all->ranks; other++)
    memcpy(other->numbers.data, first->numbers.data, (size_t)first->numbers.stride * number_bytes(type));
}

static bool all_reduce(void *user, void *numbers, int64_t count, treadle_number_type type,
                       treadle_reduction reduction) {
  const member *self = user;
  self->team->requests[self->rank] = (request){{numbers, count, type == TREADLE_DOUBLE ? FLOAT64 : FLOAT32}, reduction};
  pthread_barrier_wait(&self->team->barrier);
  if (self->rank == 0) reduce_requests(self->team);
  pthread_barrier_wait(&self->team->barrier);
  return true;
}

static void *run_member(void *user) {
  const member *self = user;
  treadle_context *context = cpu_context(1 + self->rank % 2);
  if (self->rank == 0) CHECK_OK(context, treadle_context_set_device(context, self->team->first_device));
  CHECK_OK(context, treadle_context_join(context, self->rank, self->team->ranks, all_reduce, user));
  self->team->work(context, self->rank, self->team->data);
  treadle_context_destroy(context);
  return NULL;
}

void run_as_ranks(int ranks, const char *first_device, rank_work *work, void *data) {
  team all = {.ranks = ranks, .first_device = first_device, .work = work, .data = data};
  member members[MOST_THREAD_RANKS];
  pthread_t threads[MOST_THREAD_RANKS];
  CHECK(pthread_barrier_init(&all.barrier, NULL, (unsigned)ranks) == 0);
  for (int rank = 0; rank < ranks; rank++) {
    members[rank] = (member){&all, rank};
    CHECK(pthread_create(&threads[rank], NULL, run_member, &members[rank]) == 0);
  }
  for (int rank = 0; rank < ranks; rank++) CHECK(pthread_join(threads[rank], NULL) == 0);
  pthread_barrier_destroy(&all.barrier);
}
