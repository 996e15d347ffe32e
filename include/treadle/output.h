/* Every file that the library writes appears whole or not at all. */
#ifndef TREADLE_OUTPUT_H
#define TREADLE_OUTPUT_H

#include "treadle/context.h"

/* Fails if `path` cannot be written, so that this is known before the work. It leaves every file as it was. */
TREADLE_API treadle_status treadle_output_check(treadle_context *context, const char *path);

#endif
