/* Errors, notices and progress. Only the thread that called the library may call these. */
#ifndef TREADLE_BASE_ERROR_H
#define TREADLE_BASE_ERROR_H

#include "base/context.h"

/* Returns from the calling function unless `call` succeeds. */
#define TRY(call)                                                                                                      \
  do {                                                                                                                 \
    treadle_status tried = (call);                                                                                     \
    if (tried != TREADLE_OK) return tried;                                                                             \
  } while (0)

/* Sets the context's message and has the value `status`. A macro, so that static analysis sees that value. */
#define FAIL(context, status, ...) (set_message(context, __VA_ARGS__), (status))
#define OUT_OF_MEMORY(context) FAIL(context, TREADLE_ERROR_MEMORY, "out of memory")

void set_message(treadle_context *context, const char *format, ...) __attribute__((format(printf, 2, 3)));

void notify(treadle_context *context, treadle_notice_level level, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* TREADLE_CANCELLED if the caller's callback asks to stop. */
treadle_status report_progress(treadle_context *context, const char *stage, double fraction);

#endif
