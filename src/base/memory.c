#include "base/memory.h"

#include "base/memory_cap.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, SMALL_PAGE = 4096, HUGE_PAGE = 2 << 20 };

static bool total_bytes(int64_t count, size_t item_bytes, size_t *bytes) {
  return count >= 0 && !__builtin_mul_overflow(count ? count : 1, item_bytes, bytes);
}

/* Faulting in small pages costs more than filling them. The advice is only advice, so its failure is ignored. */
static void advise_huge_pages(char *memory, size_t bytes) {
  if (bytes < HUGE_PAGE) return;
  size_t to_boundary = -(uintptr_t)memory % SMALL_PAGE;
  madvise(memory + to_boundary, bytes - to_boundary, MADV_HUGEPAGE);
}

void *allocate(int64_t count, size_t item_bytes) {
  size_t bytes = 0;
  void *memory = NULL;
  if (!total_bytes(count, item_bytes, &bytes)) return NULL;
  if (posix_memalign(&memory, bytes < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE, bytes) != 0) return NULL;
  advise_huge_pages(memory, bytes);
  return memory;
}

void *allocate_zeroed(int64_t count, size_t item_bytes) {
  size_t bytes = 0;
  void *memory = total_bytes(count, item_bytes, &bytes) ? calloc(1, bytes) : NULL;
  if (memory) advise_huge_pages(memory, bytes);
  return memory;
}

void copy_versioned(void *to, const void *from) {
  if (!to || !from) return;
  size_t to_size = *(const size_t *)to, from_size = *(const size_t *)from;
  size_t common = to_size < from_size ? to_size : from_size;
  if (common > sizeof(size_t))
    memcpy((char *)to + sizeof(size_t), (const char *)from + sizeof(size_t), common - sizeof(size_t));
}

/* The number after `label` at the start of a line of the file. */
static double number_in(const char *path, const char *label, double fallback) {
  FILE *file = fopen(path, "re");
  char line[128], *end = NULL;
  while (file && fgets(line, sizeof line, file)) {
    if (strncmp(line, label, strlen(label)) != 0) continue;
    double number = (double)strtoll(line + strlen(label), &end, 10);
    if (end != line + strlen(label)) fallback = number;
    break;
  }
  if (file) fclose(file);
  return fallback;
}

double memory_available(void) {
  double in_group =
      number_in("/sys/fs/cgroup/memory.max", "", INFINITY) - number_in("/sys/fs/cgroup/memory.stat", "anon ", 0);
  return fmin(1024 * number_in("/proc/meminfo", "MemAvailable:", INFINITY), fmin(in_group, memory_under_cap()));
}
