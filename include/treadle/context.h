/* A context holds the choice of device, the thread count, the callbacks and the last error.
 * One thread at a time may use it; different contexts are independent. */
#ifndef TREADLE_CONTEXT_H
#define TREADLE_CONTEXT_H

#include "treadle/status.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct treadle_context treadle_context;

typedef enum treadle_notice_level {
  TREADLE_NOTE = 0,   /* worth knowing, such as why the GPU was passed over */
  TREADLE_WARNING = 1 /* the result may not be what was wanted */
} treadle_notice_level;

typedef void treadle_notice_callback(void *user, treadle_notice_level level, const char *text);

/* `stage` is "read", "prepare", "solve", "write", "predict" or "integrate"; `fraction` is an estimate from 0 to 1, or
 * negative when there is none. Return false to cancel. Both callbacks run on the thread that called the library. */
typedef bool treadle_progress_callback(void *user, const char *stage, double fraction);

/* Starts with device "auto" and the default thread count. Fails only for lack of memory. */
TREADLE_API treadle_status treadle_context_create(treadle_context **context);
/* Its vectors and matrices may be destroyed later, and the last of them then frees it. */
TREADLE_API void treadle_context_destroy(treadle_context *context);

/* The last error, valid until the next call with this context. */
TREADLE_API const char *treadle_context_message(const treadle_context *context);

/* `device` is "auto", "cpu", "gpu" or "gpu:N". The GPU is not touched until a job needs it.
 * Another GPU is refused while vectors or matrices live on this one. */
TREADLE_API treadle_status treadle_context_set_device(treadle_context *context, const char *device);

/* Caps what the context takes on its card from now on, beyond what CUDA needs to start. Training streams the rows that
 * do not fit. 0 restores the default: $TREADLE_GPU_MEMORY_LIMIT if that is set, or else all that is free. */
TREADLE_API treadle_status treadle_context_set_gpu_memory(treadle_context *context, int64_t bytes);

/* Queues the GPU's work on `stream`, after all that is already queued. It is a cudaStream_t of the context's card, and
 * NULL is the legacy default stream. It must last until it is replaced, or the context and its objects are destroyed.
 * This starts CUDA. A change of card goes back to a stream of the context's own. */
TREADLE_API treadle_status treadle_context_set_stream(treadle_context *context, void *stream);
TREADLE_API treadle_status treadle_context_use_own_stream(treadle_context *context);

/* Returns when all the work that the context has queued is done. */
TREADLE_API treadle_status treadle_context_wait(treadle_context *context);

/* 0 restores the default: the least of the affinity mask, the cgroup quota and OMP_NUM_THREADS. */
TREADLE_API treadle_status treadle_context_set_threads(treadle_context *context, int threads);
TREADLE_API int treadle_context_threads(const treadle_context *context);

TREADLE_API void treadle_context_on_notice(treadle_context *context, treadle_notice_callback *callback, void *user);
TREADLE_API void treadle_context_on_progress(treadle_context *context, treadle_progress_callback *callback, void *user);

#endif
