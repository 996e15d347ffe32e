/* Messages on standard error, and the ways the process ends. */
#ifndef TREADLE_CLI_CONSOLE_H
#define TREADLE_CLI_CONSOLE_H

#include "treadle/context.h"

/* Prints one line and ends with status 1. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Fails with the context's message unless the call that gave `status` succeeded. */
void require(const treadle_context *context, treadle_status status);

/* Ends with status 0, unless standard output could not be written. */
_Noreturn void finish(void);
_Noreturn void finish_with(const char *text);
_Noreturn void finish_with_version(void);

void show_notices(treadle_context *context);

#endif
