#include "base/threads.h"

#include "base/library.h"

#include <limits.h>
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads up to two numbers from the first line of folder/name; what is missing or not a number gives 0. */
static void read_numbers(const char *folder, const char *name, int64_t *first, int64_t *second) {
  char path[PATH_MAX + 64], line[64] = "", *rest = NULL;
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "re");
  if (file && !fgets(line, sizeof line, file)) line[0] = '\0';
  if (file) fclose(file);
  *first = strtoll(line, &rest, 10);
  if (second) *second = strtoll(rest, NULL, 10);
}

/* The tightest quota, in processors, from `group` up to the root of its hierarchy. */
static int64_t quota_along(const char *group, int version) {
  const char *root = version == 2 ? "/sys/fs/cgroup" : "/sys/fs/cgroup/cpu";
  char folder[PATH_MAX + 32];
  snprintf(folder, sizeof folder, "%s%s", root, group);
  int64_t processors = MOST_THREADS;
  for (; strlen(folder) >= strlen(root); *strrchr(folder, '/') = '\0') {
    int64_t quota = 0, period = 0;
    if (version == 2) {
      read_numbers(folder, "cpu.max", &quota, &period);
    } else {
      read_numbers(folder, "cpu.cfs_quota_us", &quota, NULL);
      read_numbers(folder, "cpu.cfs_period_us", &period, NULL);
    }
    if (quota > 0 && period > 0) processors = least(processors, divide_up(quota, period));
  }
  return processors;
}

/* Lines of /proc/self/cgroup read "0::GROUP" in version 2, and "N:cpu,cpuacct:GROUP" or the like in version 1. */
static int64_t cgroup_quota(void) {
  int64_t processors = MOST_THREADS;
  FILE *file = fopen("/proc/self/cgroup", "re");
  if (!file) return processors;
  char line[PATH_MAX];
  while (fgets(line, sizeof line, file)) {
    line[strcspn(line, "\n")] = '\0';
    const char *group = strchr(line, '/');
    if (!group) continue;
    if (strncmp(line, "0::", 3) == 0) processors = least(processors, quota_along(group, 2));
    if (strstr(line, ":cpu,") || strstr(line, ":cpu:") || strstr(line, ",cpu:"))
      processors = least(processors, quota_along(group, 1));
  }
  fclose(file);
  return processors;
}

int threads_default(void) { return (int)least(least(omp_get_num_procs(), omp_get_max_threads()), cgroup_quota()); }

/* A child inherits libgomp's record of its workers but not the workers, and would wait for them for ever. So they are
 * dismissed before a fork. The function for that is looked up, since the process may have loaded a libgomp that is too
 * old to have it, as PyTorch does. */
static int (*pause_openmp)(omp_pause_resource_t kind);
static void dismiss_workers(void) { pause_openmp(omp_pause_soft); }

/* Failing that, the child enters a region of one thread and never leaves. Every later region is then a nested one,
 * which starts threads of its own. This entry point is in every version of libgomp. */
void GOMP_parallel_start(void (*body)(void *), void *argument, unsigned threads);
static void bypass_workers(void) { GOMP_parallel_start(NULL, NULL, 1); }

static void register_fork_handler(void) {
  if (library_bind_beside((library_address)omp_get_num_procs, "omp_pause_resource_all", &pause_openmp))
    pthread_atfork(dismiss_workers, NULL, NULL);
  else
    pthread_atfork(NULL, NULL, bypass_workers);
}

void threads_guard_fork(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, register_fork_handler);
}
