/* Messages on standard error, and the ways the process ends. */
#ifndef TREADLE_CLI_CONSOLE_H
#define TREADLE_CLI_CONSOLE_H

#include "treadle/context.h"

#include <stddef.h>
#include <stdint.h>

/* Prints one line and ends with status 1. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Fails with the context's message unless the call that gave `status` succeeded. */
void require(const treadle_context *context, treadle_status status);

/* Likewise, for a call that treadle/ranks.h lists as collective. With require(), the ranks would fall out of step. */
void require_of_all(const treadle_context *context, treadle_status status);

/* Ends with status 0, unless standard output could not be written. */
_Noreturn void finish(void);
_Noreturn void finish_with(const char *text);
_Noreturn void finish_with_version(void);

/* Likewise, but with status 3, and says why on standard error. */
_Noreturn void finish_out_of_tolerance(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* These print one line, as the library's notices are printed. */
void print_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));
void print_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory, or a failure. */
void *require_memory(int64_t count, size_t item_bytes);

void show_notices(treadle_context *context);

#endif
