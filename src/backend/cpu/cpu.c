#include "backend/cpu/kernels.h"
#include "backend/own_loss.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/threads.h"
#include "base/vector_level.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SWEEP_GRAIN = 1 << 13 }; /* elements that pay for waking a thread */

const cpu_kernels *cpu_best_kernels(void) {
#ifdef __x86_64__
  vector_level level = vector_level_best();
  if (level == VECTOR_AVX512) return &kernels_avx512;
  if (level == VECTOR_AVX2) return &kernels_avx2;
#endif
  return &kernels_plain;
}

static treadle_status cpu_allocate(backend *self, size_t bytes, void **memory) {
  enum { PAGE = 4096 };
  char *fresh = *memory = allocate((int64_t)bytes, 1);
  if (!fresh) return OUT_OF_MEMORY(self->context);
  int threads = threads_for(((cpu_backend *)self)->threads, (int64_t)bytes, (int64_t)SWEEP_GRAIN * PAGE / 8);
#pragma omp parallel for num_threads(threads)
  for (size_t at = 0; at < bytes; at += PAGE) memset(fresh + at, 0, (size_t)least(PAGE, (int64_t)(bytes - at)));
  return TREADLE_OK;
}

static void cpu_release(backend *self, void *memory) {
  (void)self;
  free(memory);
}

static treadle_status cpu_copy(backend *self, void *to, const void *from, size_t bytes) {
  (void)self;
  memcpy(to, from, bytes);
  return TREADLE_OK;
}

/* False if the user's callback cancels. */
static bool sweep_part(const cpu_backend *cpu, const sweep *job, int column, int part, int parts, sweep_sums *sums) {
  int64_t first = share_start(job->length, part, parts), last = share_start(job->length, part + 1, parts);
  if (sweep_has_own_loss(job))
    return cpu->kernels->sweep_own_range(job, column, first, last, omp_get_thread_num(), sums);
  *sums = cpu->kernels->sweep_range(job, column, first, last);
  return true;
}

/* Each column is cut into a fixed number of parts, whose sums are added in order. */
static treadle_status cpu_run_sweep(backend *self, const sweep *job) {
  const cpu_backend *cpu = (const cpu_backend *)self;
  int count = job->columns.count;
  int allowed = sweep_has_own_loss(job) ? (int)least(cpu->threads, job->own->threads) : cpu->threads;
  int parts = threads_for((int)least(allowed, MOST_THREADS / MOST_WIDTH), job->length, SWEEP_GRAIN / MOST_WIDTH);
  int threads = threads_for(allowed, job->length * count, SWEEP_GRAIN);
  sweep_sums partial[MOST_THREADS];
  bool goes_on = true;
#pragma omp parallel for num_threads(threads) collapse(2) reduction(&& : goes_on)
  for (int part = 0; part < parts; part++)
    for (int k = 0; k < count; k++)
      goes_on = goes_on && sweep_part(cpu, job, job->columns.member[k], part, parts, &partial[part * count + k]);
  if (!goes_on) return own_loss_cancelled(self->context);

  for (int k = 0; job->sums && k < count; k++) {
    sweep_sums total = {0};
    for (int part = 0; part < parts; part++)
      total = sums_join(sweep_is_compensated(job->kind), total, partial[part * count + k]);
    job->sums[job->columns.member[k]] = total;
  }
  return TREADLE_OK;
}

static treadle_status cpu_add_plane(backend *self, const plane_job *job) {
  const cpu_backend *cpu = (const cpu_backend *)self;
  cpu->kernels->add_plane(job, cpu->threads);
  return TREADLE_OK;
}

treadle_status cpu_multiply(matrix *x, const product *job) {
  const cpu_backend *cpu = (const cpu_backend *)x->owner;
  const cpu_kernels *kernels = cpu->kernels;
  bool done =
      (x->dense ? kernels->multiply_dense : kernels->multiply_sparse)[job->in.type]((cpu_matrix *)x, job, cpu->threads);
  return done ? TREADLE_OK : OUT_OF_MEMORY(cpu->base.context);
}

void cpu_open(treadle_context *context, cpu_backend *cpu) {
  static const backend_table table = {.allocate = cpu_allocate,
                                      .release = cpu_release,
                                      .upload = cpu_copy,
                                      .download = cpu_copy,
                                      .prepare = cpu_prepare,
                                      .prepare_arrays = cpu_prepare_arrays,
                                      .describe = cpu_describe_matrix,
                                      .discard = cpu_discard,
                                      .multiply = cpu_multiply,
                                      .run_sweep = cpu_run_sweep,
                                      .add_plane = cpu_add_plane,
                                      .ranked = &cpu_ranked_table};
  *cpu = (cpu_backend){{&table, context, "cpu"}, cpu_best_kernels(), context->threads};
}

static void read_processor_name(char *name, size_t room) {
  snprintf(name, room, "CPU");
  FILE *file = fopen("/proc/cpuinfo", "re");
  if (!file) return;
  char line[256];
  while (fgets(line, sizeof line, file)) {
    const char *colon = strstr(line, ": ");
    if (strncmp(line, "model name", strlen("model name")) != 0 || !colon) continue;
    snprintf(name, room, "%.*s", (int)strcspn(colon + 2, "\n"), colon + 2);
    break;
  }
  fclose(file);
}

void cpu_describe(treadle_context *context, treadle_device_info *info) {
  snprintf(info->id, sizeof info->id, "cpu");
  read_processor_name(info->name, sizeof info->name);
  snprintf(info->vector_level, sizeof info->vector_level, "%s", cpu_best_kernels()->name);
  info->multiprocessors = context->threads;
  info->memory_bytes = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}
