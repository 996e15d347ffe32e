#include "process.h"

#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/resource.h>

/* What glibc gives a thread where the stack has no limit. It keeps twenty such for reuse, so a thread that OpenMP ends
 * and starts again needs no new memory. */
enum { STACK_BYTES = 2 << 20 };

static bool has_cap_on(int resource) {
  struct rlimit cap;
  return getrlimit(resource, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY;
}

static void adapt_to_memory_cap(void) {
  pthread_attr_t usual;
  if (!(has_cap_on(RLIMIT_AS) || has_cap_on(RLIMIT_DATA)) || pthread_attr_init(&usual) != 0) return;
  pthread_attr_setstacksize(&usual, STACK_BYTES);
  pthread_setattr_default_np(&usual);
  pthread_attr_destroy(&usual);
#ifdef M_ARENA_MAX
  mallopt(M_ARENA_MAX, 1); /* each further arena reserves 64 MB */
#endif
}

void prepare_process(void) {
  /* CUDA makes eight work queues by default. Treadle needs one, and with one a context starts in half the time. */
  setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0);
  adapt_to_memory_cap();
}
