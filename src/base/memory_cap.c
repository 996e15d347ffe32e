#include "base/memory_cap.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { STATM_SIZE = 0, STATM_DATA = 5 }; /* fields of /proc/self/statm */

static double cap_on(int resource) {
  struct rlimit cap;
  return getrlimit(resource, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY ? (double)cap.rlim_cur : INFINITY;
}

/* 0 if it is unknown. */
static double bytes_in_use(int field) {
  char line[256] = "", *rest = line;
  FILE *file = fopen("/proc/self/statm", "re");
  if (file && !fgets(line, sizeof line, file)) line[0] = '\0';
  if (file) fclose(file);
  long long pages = 0;
  for (int i = 0; i <= field; i++) pages = strtoll(rest, &rest, 10);
  return (double)pages * (double)sysconf(_SC_PAGESIZE);
}

double memory_cap(void) { return fmin(cap_on(RLIMIT_AS), cap_on(RLIMIT_DATA)); }

double memory_under_cap(void) {
  if (isinf(memory_cap())) return INFINITY;
  return fmax(0, fmin(cap_on(RLIMIT_AS) - bytes_in_use(STATM_SIZE), cap_on(RLIMIT_DATA) - bytes_in_use(STATM_DATA)));
}

int threads_under_cap(int threads) {
  enum { ROOM_PER_STACK = 8 }; /* the rest is for the work, of which a thread's buffers are a part */
  double room = memory_under_cap();
  pthread_attr_t usual;
  if (isinf(room) || pthread_attr_init(&usual) != 0) return threads;
  size_t stack_bytes = 0;
  pthread_attr_getstacksize(&usual, &stack_bytes);
  pthread_attr_destroy(&usual);
  int started = 0;
#pragma omp parallel num_threads((int)fmin(threads, 1 + room / ROOM_PER_STACK / (double)stack_bytes)) reduction(+ : started)
  started++;
  return started;
}
