/* Setting the keys of a heat case, from a file or from calls. */
#ifndef TREADLE_IO_CASE_KEYS_H
#define TREADLE_IO_CASE_KEYS_H

#include "base/context.h"
#include "data/heat_case.h"

/* `file` is NULL and `line` 0 for a call. An empty value turns a switch on. A key that cannot be repeated is left
 * unset if its value is refused. */
treadle_status case_assign(treadle_context *context, treadle_heat_case *problem, const char *file, int64_t line,
                           const char *name, const char *value);

/* From now on, whatever is in force gives way to what is assigned. */
static inline void case_let_all_yield(treadle_heat_case *problem) { problem->yielding_keys = UINT64_MAX; }

#endif
