/* A context's GPU: its stream, its limits, and the memory taken from it. */
#ifndef TREADLE_BACKEND_CUDA_LINK_H
#define TREADLE_BACKEND_CUDA_LINK_H

#include "backend/cuda/pinned.h"
#include "backend/gpu.h"
#include "base/error.h"
#include "data/rows.h"

#include <cuda_runtime_api.h>
#include <pthread.h>
#include <sys/types.h>

typedef struct gpu_link gpu_link;

/* Arrays that can be released together. Each call of cudaMalloc() or cudaFree() costs as much as a kernel over a
 * hundred megabytes, so a pool may cut its small arrays from slabs. */
typedef struct {
  gpu_link *gpu;
  struct gpu_array *newest;
  struct gpu_allocation *slab; /* the one that is being cut */
  int64_t slab_bytes;          /* 0 for none */
  int64_t held_bytes;
} gpu_pool;

/* A buffer that grows to the most that has been asked of it, losing its contents when it does. */
typedef struct {
  void *data;
  int64_t bytes;
} gpu_buffer;

/* Pinning memory is slow, so copies pass through a few small pinned buffers: two for each thread that copies.
 * Eight threads fill PCIe 5 with buffers of this size, and only half of it with buffers of half the size. */
enum { STAGE_BYTES = 1 << 20, MOST_COPY_LANES = 8 };

enum { MAILBOX_BYTES = 1 << 17, SCRATCH_SLOTS = 8 };

typedef struct {
  char *buffer[2];
  cudaEvent_t vacated[2];
  int turn;
} copy_lane;

struct gpu_link {
  backend base;
  int number;

  pthread_t starter;
  bool starting;
  pid_t process;           /* CUDA does not survive a fork */
  char problem[256];       /* why the card cannot be used; empty when it can */
  treadle_status shortage; /* the status for it, if it is only a lack of memory */

  cudaStream_t stream; /* where all work goes: the caller's, or else this one */
  cudaStream_t own_stream;
  int architecture; /* 90 for compute capability 9.0 */
  int multiprocessors;
  int double_slowdown;   /* against float: 2 on a card made for computing, and 64 on a GeForce */
  int shared_bytes;      /* that one block uses */
  int wide_shared_bytes; /* that one block uses if it needs little cache */
  pinned_memory stages;
  void *mailbox; /* MAILBOX_BYTES of host memory that kernels can write, which saves a small result its copy */
  int lanes;
  copy_lane lane[MOST_COPY_LANES];

  int64_t held_bytes, peak_bytes;
  int64_t limit_bytes; /* from the environment; the context's own cap overrules it */
  gpu_pool vectors;
  sweep_sums *partial_sums;

  gpu_pool scratch_pool;
  gpu_buffer scratch[SCRATCH_SLOTS];
  struct gpu_program *programs;
};

extern const backend_table gpu_table;
extern const struct ranked_table gpu_ranked_table;

/* Turns a CUDA error into a status and a message. */
treadle_status gpu_check(gpu_link *gpu, cudaError_t error);
#define CUDA_TRY(gpu, call) TRY(gpu_check(gpu, call))

/* Waits for CUDA to start, and says whether this process can have queued work on the card. */
bool gpu_is_running(gpu_link *gpu);

/* Makes the card current on this thread and says why it cannot run Treadle's kernels; `problem` stays empty if it can.
 * Returns whether it can. */
bool card_select(int number, char *problem, size_t room);

/* The bytes that the cap, if there is one, still allows. */
int64_t gpu_allowance(const gpu_link *gpu);
treadle_status gpu_expect_allowance(gpu_link *gpu, int64_t bytes);

/* Device memory, not cleared. */
treadle_status pool_take_bytes(gpu_pool *pool, int64_t bytes, void **memory);
#define POOL_TAKE(pool, pointer, count) pool_take_bytes(pool, (count) * (int64_t)sizeof *(pointer), (void **)&(pointer))
void pool_release(gpu_pool *pool, const void *memory);
void pool_release_all(gpu_pool *pool);

treadle_status buffer_reserve(gpu_pool *pool, gpu_buffer *buffer, int64_t bytes);

/* Device memory for the length of one operation, which gives each of its arrays a slot of its own. The link keeps it,
 * so an operation that is called many times seldom allocates. */
treadle_status scratch_take_bytes(gpu_link *gpu, int slot, int64_t bytes, void **memory);
#define SCRATCH_TAKE(gpu, slot, pointer, count)                                                                        \
  scratch_take_bytes(gpu, slot, (count) * (int64_t)sizeof *(pointer), (void **)&(pointer))

/* The host's memory may be reused as soon as these return. */
treadle_status gpu_upload(gpu_link *gpu, void *to, const void *from, int64_t bytes);
treadle_status gpu_download(gpu_link *gpu, void *to, const void *from, int64_t bytes);

/* Copies some rows' entries, and their count + 1 offsets, from 0. `value` is NULL if the values are not wanted. */
treadle_status gpu_upload_rows(gpu_link *gpu, const treadle_dataset *data, row_range rows, int64_t *row_start,
                               int32_t *column, double *value);

#endif
